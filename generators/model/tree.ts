import { hash } from 'node:crypto';

/** Generated text, or a source file to copy, so that support files stay out of memory. */
export type FileData = ({ text: string } | { bytes: Uint8Array } | { copyOf: string }) & {
  /** SHA-256 of the content, in hex. */
  hash: string;
  executable: boolean;
};

/** Files by relative POSIX path. */
export type Tree = ReadonlyMap<string, FileData>;

export function hashOf(content: string | Uint8Array): string {
  return hash('sha256', content);
}

export function textFile(text: string, executable = false): FileData {
  return { text, hash: hashOf(text), executable };
}

export function bytesFile(bytes: Uint8Array, executable = false): FileData {
  return { bytes, hash: hashOf(bytes), executable };
}

export function jsonFile(value: unknown): FileData {
  return textFile(`${JSON.stringify(value, null, 2)}\n`);
}

/** Orders by code unit: the same on every machine, which `localeCompare` is not. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function sortedEntries<T>(map: ReadonlyMap<string, T>): [string, T][] {
  return [...map].sort(([a], [b]) => compareText(a, b));
}
