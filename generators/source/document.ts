import { decodeText } from '../formats/decode.js';
import { readFrontmatter, textKeys, writeFrontmatter } from '../formats/frontmatter.js';
import { isData, lookUp, mapLeaves, mapValues, without } from '../model/data.js';
import { type Position, Refusal, startOf } from '../model/diagnostic.js';
import { type Data, type Document, keyAt, type SupportFile } from '../model/project.js';
import { literalText, Text } from '../model/text.js';
import { textFile } from '../model/tree.js';
import { suggest } from '../model/wording.js';
import { type Context, isTemplate } from './context.js';

export interface ReadDocument {
  document: Document;
  hasFrontmatter: boolean;
  /** The body's first line of words, without its heading marks. */
  firstLine(): string;
  /** The file as its own host should get it; absent when it uses our keys. */
  original(): SupportFile | undefined;
}

const switches = ['disable-model-invocation', 'user-invocable'];

export function readDocument(file: string, context: Context): ReadDocument {
  const { log } = context.reader;
  const { bytes, data: fileData } = context.reader.load(file);
  const text = decodeText(bytes, file);
  if (/^\.{0,2}[\w./-]*\/[\w.-]+\.md(\.hbs)?\n?$/.test(text)) {
    throw new Refusal('bad-link', {
      message: 'The file holds only a path: it is a symbolic link that git checked out as text.',
      fix: 'Clone with `git -c core.symlinks=true clone`, or replace the link with a copy of its target.',
      at: startOf(file),
    });
  }
  const { frontmatter, body, bodyAt } = readFrontmatter(text, file);
  const positions = frontmatter?.positions ?? {};
  const written = frontmatter?.data ?? {};
  const at = (key: string) => lookUp(positions, key) ?? startOf(file);
  const invalid = (position: Position, message: string, fix: string) =>
    log.error('invalid-frontmatter', { message, fix, at: position });
  const parseTemplate = isTemplate(file, context) ? context.parseTemplate : undefined;

  const isTarget = (id: unknown, key: string): id is string => {
    if (context.targets.includes(id as string)) return true;
    log.error('unknown-target', {
      message: `\`${id}\` is not a target.`,
      fix: suggest(String(id), context.targets),
      at: at(key),
    });
    return false;
  };

  function tidy(data: Data, positionOf: (key: string) => Position): Data {
    return mapValues(data, (value, key) => {
      if (value === null) return value;
      if (switches.includes(key) && typeof value !== 'boolean') {
        if (/^(true|yes|on|1|false|no|off|0)$/i.test(String(value))) return /^(true|yes|on|1)$/i.test(String(value));
        invalid(positionOf(key), `\`${key}\` must be true or false.`, `Write \`${key}: true\` or \`${key}: false\`.`);
      }
      if (key === 'argument-hint' && Array.isArray(value)) return value.join(' ');
      if (textKeys.includes(key) && typeof value === 'object') {
        invalid(positionOf(key), `\`${key}\` must be text, not a list or a table.`, 'Put the value in quotes.');
        return key;
      }
      return mapLeaves(textKeys.includes(key) ? String(value) : value, (leaf) => {
        if (!parseTemplate || typeof leaf !== 'string' || !leaf.includes('{{')) return leaf;
        const position = positionOf(key);
        return new Text(parseTemplate(leaf, { ...position, column: position.column + key.length + 2 }), 'none');
      });
    });
  }

  const overrides: Record<string, Data> = {};
  const writtenOverrides = written.overrides ?? {};
  if (!isData(writtenOverrides) || !Object.values(writtenOverrides).every(isData)) {
    invalid(
      at('overrides'),
      '`overrides` must hold a table for each target.',
      'Write `overrides: { codex: { description: "…" } }`.',
    );
  } else {
    for (const [target, override] of Object.entries(writtenOverrides as Record<string, Data>)) {
      if ('name' in override)
        invalid(at('overrides'), 'The `name` is the same for every target.', 'Remove it from `overrides`.');
      else if (isTarget(target, 'overrides')) overrides[target] = tidy(override, () => at('overrides'));
    }
  }
  const writtenTargets =
    typeof written.targets === 'string' ? written.targets.split(/[\s,]+/) : (written.targets ?? undefined);
  const present = Object.entries(without(written, 'overrides', 'targets')).filter(([, value]) => value !== null);

  return {
    document: {
      file,
      frontmatter: tidy(Object.fromEntries(present), at),
      positions,
      body: parseTemplate
        ? new Text(parseTemplate(body, bodyAt), context.syntax)
        : literalText(body, bodyAt, context.syntax),
      overrides,
      targets:
        writtenTargets === undefined ? undefined : [writtenTargets].flat().filter((id) => isTarget(id, 'targets')),
      nativeTo: [],
    },
    hasFrontmatter: frontmatter !== undefined,
    firstLine: () => firstLineOf(body),
    original() {
      if ('targets' in written || 'overrides' in written) return undefined;
      const kept = frontmatter?.misread ? writeFrontmatter(written) + body : bytes.toString();
      return { file, data: textFile(kept, fileData.executable), text: literalText(kept, startOf(file), 'none') };
    },
  };
}

export function firstLineOf(body: string): string {
  const line = /^[ \t#>]*([^\n]*[\p{L}\p{N}][^\n]*)/mu.exec(body.replace(/^\s*<!--[\s\S]*?-->/, ''))?.[1]?.trim() ?? '';
  // A paragraph on one line may be longer than any host takes for a description.
  return line.length > 1024
    ? `${line
        .slice(0, 200)
        .replace(/\s+\S*$/, '')
        .toWellFormed()}…`
    : line;
}

/** A `name` may use the bundle's own name, but must not vary by target. */
export function nameIn(document: Document, context: Context): string | undefined {
  const { name } = document.frontmatter;
  if (!(name instanceof Text)) return typeof name === 'string' && name.trim() !== '' ? name.trim() : undefined;
  if (name.nodes.every((node) => 'text' in node)) return name.nodes.map((node) => node.text).join('');
  const finding = {
    message: 'The `name` is the same for every target.',
    fix: 'Use only text, {{name}} and {{version}} in it.',
  };
  context.reader.log.error('template-error', { ...finding, at: keyAt(document, 'name') });
  return undefined;
}

export function hasDescription({ frontmatter: { description } }: Document): boolean {
  return description instanceof Text || (typeof description === 'string' && description.trim() !== '');
}

/** Stands in for a file that could not be read, so that references to it bring no further findings. */
export function unreadDocument(file: string): Document {
  const body = literalText('', startOf(file), 'none');
  return { file, frontmatter: { description: 'Unread' }, positions: {}, body, overrides: {}, nativeTo: [] };
}
