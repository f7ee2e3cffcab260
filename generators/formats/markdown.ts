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

/** Those of `links` that a Markdown parser takes for links. Parsing is slow, so narrow the list first. */
export function realLinks<T extends Link>(text: string, links: T[]): T[] {
  if (links.length === 0) return links;
  const ranges: [number, number][] = [];
  // The parser skips a BOM without counting it.
  const pending: Nodes[] = [fromMarkdown(text.replace(/^\ufeff/, '\n'))];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const children = 'children' in node ? node.children : [];
    if (node.type === 'link' || node.type === 'image' || node.type === 'definition') {
      const start = children.at(-1)?.position?.end.offset ?? node.position?.start.offset ?? 0;
      ranges.push([start, node.position?.end.offset ?? 0]);
    }
    for (const child of children) pending.push(child);
  }
  return links.filter((link) => ranges.some(([start, end]) => start <= link.start && link.end <= end));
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

function fenceFor(text: string, shortest: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), shortest));
}

export function codeSpan(text: string): string {
  const fence = fenceFor(text, 1);
  const padding = /^`|`$/.test(text) ? ' ' : '';
  return `${fence}${padding}${text.replace(/\s*\n\s*/g, ' ')}${padding}${fence}`;
}

export function codeBlock(text: string, language: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}

/** Users' text as one line of Markdown prose or one table cell, with nothing in it live. */
export function plainMarkdown(text: string): string {
  return text.replace(/\s*[\r\n]\s*/g, ' ').replace(/[\\`*_[\]<>|&~#!$@]/g, '\\$&');
}

/** A table of plain text, whose first row is its header. */
export function markdownTable([header = [], ...rows]: readonly string[][]): string {
  const line = (cells: readonly string[]) => `| ${cells.map(plainMarkdown).join(' | ')} |`;
  return [line(header), `|${'---|'.repeat(header.length)}`, ...rows.map(line)].join('\n');
}
