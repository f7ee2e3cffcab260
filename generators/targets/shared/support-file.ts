import { pathAt } from '../../formats/references.js';
import type { SupportFile } from '../../model/project.js';
import { type FileData, textFile } from '../../model/tree.js';
import { neutralDialect } from './dialect.js';
import type { Draft } from './profile.js';
import { followPath } from './relink.js';
import { type Place, render, withPreface } from './render.js';

/** The file as it is, unless it is a template or has a link that must follow a move. No host expands anything in it. */
export function shipFile(
  { file, data, text }: SupportFile,
  place: Omit<Place, 'file' | 'dialect'>,
  draft: Draft,
): { data: FileData; servers: string[] } {
  if (!text) return { data, servers: [] };
  const rendered = render(text, { ...place, file, dialect: neutralDialect }, draft);
  const [first] = text.nodes;
  const isUnchanged = !file.endsWith('.hbs') && first?.kind === 'words' && first.text === rendered.text;
  return { data: isUnchanged ? data : textFile(withPreface(rendered), data.executable), servers: rendered.servers };
}

/** Makes each path after the plugin root lead to where that file ships. */
export function followRootPaths(text: string, draft: Draft): string {
  let result = '';
  let done = 0;
  for (const match of text.matchAll(/\$\{(?:\w+_PLUGIN_ROOT|PLUGIN_ROOT|extensionPath)\}(?:\\?")?/g)) {
    const start = match.index + match[0].length;
    const path = pathAt(text, start);
    result += text.slice(done, start) + followPath(path, draft);
    done = start + path.length;
  }
  return result + text.slice(done);
}
