import { positionIn, startOf } from '../model/diagnostic.js';
import { folderOf, resolveFrom } from '../model/paths.js';
import type { Project } from '../model/project.js';
import { Text, type TextNode } from '../model/text.js';
import { type Context, isTemplate } from './context.js';
import { nativeOf } from './declared.js';
import { hostFiles } from './host-files.js';
import { readSupportFiles } from './support-files.js';

/** The always-on context: instructions.md, or else the context files of a Gemini extension. */
export function readInstructions(file: string | undefined, context: Context): Project['instructions'] {
  const { reader, declared } = context;
  if (declared.contextFiles.length > 0) {
    const native = nativeOf(declared, 'gemini');
    native.replaces.add('instructions');
    for (const [path, support] of readSupportFiles(declared.contextFiles, undefined, context))
      native.files.set(path, support);
  }
  if (file) {
    const text = reader.text(file);
    if (text.trim() === '') return undefined;
    const nodes = isTemplate(file, context) ? context.parseTemplate?.(text, startOf(file)) : undefined;
    return { file, body: new Text(nodes ?? [{ kind: 'words', text, at: startOf(file) }], 'portable') };
  }
  const [first] = declared.contextFiles;
  if (first === undefined) return undefined;
  // Beside an earlier host's manifest they were written for Gemini alone, and `init` must not change that.
  const earlier = hostFiles.slice(
    0,
    hostFiles.findIndex(({ target }) => target === 'gemini'),
  );
  if (
    declared.origin !== 'gemini' &&
    earlier.some(({ manifests }) => manifests.some((path) => reader.listing.files.has(path)))
  ) {
    nativeOf(declared, 'gemini').only.push({ what: `the context file ${first}`, at: startOf(first), guarantee: false });
    return undefined;
  }
  const seen = new Set<string>();
  return {
    file: first,
    body: new Text(
      declared.contextFiles.flatMap((path) => withImports(path, seen, context)),
      'portable',
    ),
  };
}

/** Gemini replaces `@./file.md` with that file; no other host would. */
function withImports(file: string, seen: Set<string>, context: Context): TextNode[] {
  seen.add(file);
  const text = context.reader.text(file).replace(/\n?$/, '\n');
  const nodes: TextNode[] = [];
  let done = 0;
  const wordsUpTo = (end: number) =>
    nodes.push({ kind: 'words', text: text.slice(done, end), at: positionIn(text, done, startOf(file)) });
  for (const match of text.matchAll(/(`+)[\s\S]*?\1|(?<=^|\s)@(\S+\.md)(?:\n|(?=\s))/g)) {
    const path = match[2] && resolveFrom(folderOf(file), match[2]);
    if (
      !path ||
      seen.has(path) ||
      !context.reader.listing.files.has(path) ||
      context.reader.listing.isTracked?.(path) === false
    )
      continue;
    wordsUpTo(match.index);
    nodes.push(...withImports(path, seen, context));
    done = match.index + match[0].length;
  }
  wordsUpTo(text.length);
  return nodes;
}
