import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';

/** The path part of a relative link, without its fragment or query. */
export interface Link {
  start: number;
  end: number;
  /** Percent-escapes decoded. */
  path: string;
}

const destination =
  /(?:\]\([ \t]*|^ {0,3}\[[^\]\n^][^\]\n]{0,999}\]:[ \t]*)(?:<([^<>\n#?]+)|((?:[^\s()<>#?]|\([^\s()]{0,255}\)){1,2000}))/gm;

/** What looks like a relative link, found cheaply. Code and escapes are not told apart: `realLinks` does that. */
export function likelyLinks(text: string): Link[] {
  if (!text.includes('](') && !text.includes(']:')) return [];
  const links: Link[] = [];
  for (const match of text.matchAll(destination)) {
    const written = match[1] ?? match[2] ?? '';
    if (/^([a-z][a-z\d+.-]*:|[/~\\])|[${}]/i.test(written)) continue;
    const end = match.index + match[0].length;
    links.push({ start: end - written.length, end, path: decodePath(written) });
  }
  return links;
}

/** The parser takes seconds on a large file, and far longer on an odd one, so it gets only this much around a link. */
const context = 400;

/** Those of `links`, which are in order, that are links and not code. Parsing is slow, so narrow the list first. */
export function realLinks<T extends Link>(text: string, links: readonly T[]): T[] {
  const blocks = links.length > 0 ? proseBlocks(text) : [];
  let index = 0;
  return links.filter(({ start, end }) => {
    while ((blocks[index]?.end ?? Infinity) < end) index++;
    const block = blocks[index];
    if (!block || block.start > start) return false;
    const from = Math.max(block.start, start - context);
    return endsInLink(text.slice(from, start), text.slice(start, Math.min(block.end, end + context)), end - start);
  });
}

export function isInCodeBlock(text: string, offset: number): boolean {
  return !proseBlocks(text).some(({ start, end }) => start <= offset && offset < end);
}

/** Paragraphs and list items: all that is not blank, fenced or indented code. */
function proseBlocks(text: string): { start: number; end: number }[] {
  const blocks: { start: number; end: number }[] = [];
  let fence: string | undefined;
  let inList = false;
  for (const { 0: line, index } of text.matchAll(/[^\n]+/g)) {
    const [lead = '', item, marks, rest = ''] = /^[\s>]*([-*+] +|\d+[.)] +)?(?=(`{3,}|~{3,})?(.*))/s.exec(line) ?? [];
    const last = blocks.at(-1);
    const continues = last?.end === index - 1;
    if (fence) {
      if (marks?.startsWith(fence) && rest.trim() === '') fence = undefined;
    } else if (marks && !rest.includes('`')) fence = marks;
    else if (line.trim() !== '' && (continues || inList || !/^( {4}|\t)/.test(line))) {
      inList = item !== undefined || (inList && (continues || lead !== ''));
      if (last && continues && !item && !/^(\||\[[^\]]*\]:)/.test(rest)) last.end = index + line.length;
      else blocks.push({ start: index + lead.length, end: index + line.length });
    }
  }
  return blocks;
}

const verdicts = new Map<string, boolean>();

function endsInLink(before: string, after: string, length: number): boolean {
  // Each target asks about the same links in turn.
  const key = `${before}\0${after}`;
  let isLink = verdicts.get(key);
  if (isLink !== undefined) return isLink;
  const holds = (node: Nodes): boolean => {
    const children = 'children' in node ? node.children : [];
    const start = children.at(-1)?.position?.end.offset ?? node.position?.start.offset ?? 0;
    const isHere = start <= before.length && before.length + length <= (node.position?.end.offset ?? 0);
    return (isHere && ['link', 'image', 'definition'].includes(node.type)) || children.some(holds);
  };
  isLink = holds(fromMarkdown(before + after));
  if (verdicts.size >= 20_000) verdicts.clear();
  verdicts.set(key, isLink);
  return isLink;
}

/** Whether a link's destination starts at `offset`. */
export function startsLink(text: string, offset: number): boolean {
  return /(\]\([ \t]*|(^|\n) {0,3}\[[^\]\n]+\]:[ \t]*)<?$/.test(text.slice(Math.max(0, offset - 200), offset));
}

export function encodePath(path: string): string {
  return path.replace(/[ %()<>#?]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
}

function decodePath(written: string): string {
  const unescaped = written.replace(/\\([()_*[\]-])/g, '$1');
  try {
    return decodeURIComponent(unescaped);
  } catch {
    // A bare percent sign is part of the name.
    return unescaped;
  }
}
