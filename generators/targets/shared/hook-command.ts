import { pathAt } from '../../formats/references.js';
import { asList } from '../../model/data.js';
import type { Hook } from '../../model/project.js';
import type { Draft } from './profile.js';
import { followRootPaths } from './support-file.js';

const root = '${CLAUDE_PLUGIN_ROOT}';

/** A hook's shell line: the plugin root in the host's own form and in quotes, and a bundled script run through its interpreter. */
export function hookCommand({ handler, interpreter }: Hook, hostRoot: string, draft: Draft): string {
  const quoteWord = (word: unknown) =>
    `"${String(word)
      .split(root)
      .map((part) => part.replace(/["$`\\]/g, '\\$&'))
      .join(root)}"`;
  const written = handler.args
    ? [handler.command, ...asList(handler.args)].map(quoteWord).join(' ')
    : String(handler.command);
  const line = quoteRoot(followRootPaths(written, draft)).split(root).join(hostRoot);
  // The executable bit does not survive every installer. Windows runs a .cmd file by itself.
  return interpreter && !/^\S+\.(cmd|bat|exe)"/.test(line) ? `${interpreter} ${line}` : line;
}

/** Homes have spaces. */
function quoteRoot(line: string): string {
  // Each `$(` starts afresh outside any quotes.
  const quotes = [''];
  let result = '';
  for (let index = 0; index < line.length; ) {
    const quote = quotes.at(-1);
    const character = line.charAt(index);
    let piece = character;
    if (quote === '' && line.startsWith(root, index)) {
      const word = root + pathAt(line, index + root.length);
      result += `"${word}"`;
      index += word.length;
      continue;
    }
    if (character === '\\' && quote !== "'") piece = line.slice(index, index + 2);
    else if (quote !== "'" && line.startsWith('$(', index)) quotes.push('');
    else if (character === ')' && quote === '' && quotes.length > 1) quotes.pop();
    else if (/["']/.test(character) && (quote === '' || quote === character))
      quotes[quotes.length - 1] = quote ? '' : character;
    result += piece;
    index += piece.length;
  }
  return result;
}
