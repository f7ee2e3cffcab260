import { isData } from '../model/data.js';
import { Refusal, startOf } from '../model/diagnostic.js';
import { isWithin, unportable } from '../model/paths.js';
import type { Target } from '../model/target.js';

/** The hash of each file that we wrote, by path. */
export type Hashes = Record<string, string>;

/** What a build wrote, by target: below the target's own folder, and at the repository's root. */
export interface OutputRecord {
  format: 1;
  name: string;
  targets: Record<string, Hashes>;
  root: Record<string, Hashes>;
}

export function emptyRecord(name: string): OutputRecord {
  return { format: 1, name, targets: {}, root: {} };
}

/** A record may come from a cloned repository, so every path in it is checked. */
export function parseRecord(text: string, file: string, targets: readonly Target[]): OutputRecord {
  const refuse = (reason: string, fix = 'Restore it from git, or delete the whole output folder and build again.') =>
    new Refusal('bad-record', { message: `The record of the output folder ${reason}.`, fix, at: startOf(file) });
  let record: unknown;
  try {
    record = JSON.parse(text);
  } catch {
    throw refuse(text.includes('\n<<<<<<<') ? 'has a merge conflict' : 'is not JSON');
  }
  if (isData(record) && Number(record.format) > 1) throw refuse('was written by a newer hostpack', 'Upgrade hostpack.');
  if (isData(record) && 'assets' in record)
    throw refuse('says that `hostpack pack` wrote it', 'Choose another folder with --out.');
  if (
    !isData(record) ||
    record.format !== 1 ||
    typeof record.name !== 'string' ||
    !isData(record.targets) ||
    !isData(record.root)
  ) {
    throw refuse('has the wrong shape');
  }
  const check = (table: Record<string, unknown>, folderFor: (target: Target) => string | undefined) => {
    for (const [id, hashes] of Object.entries(table)) {
      const target = targets.find((known) => known.id === id);
      const folder = target && folderFor(target);
      if (!isData(hashes) || folder === undefined) throw refuse(`names \`${id}\`, which is not one of our folders`);
      for (const path in hashes) {
        if (typeof hashes[path] !== 'string' || unportable(path) || !isWithin(folder, path))
          throw refuse(`names ${path}, which is outside our folders`);
      }
    }
  };
  check(record.targets, () => '');
  check(record.root, ({ root }) => root?.path);
  return record as unknown as OutputRecord;
}

/** The same bytes whichever targets were built last. Paths keep the order in which their target gave them. */
export function writeRecord({ format, name, targets, root }: OutputRecord): string {
  const sorted = (table: Record<string, Hashes>) =>
    Object.fromEntries(
      Object.keys(table)
        .sort()
        .map((id) => [id, table[id]]),
    );
  return `${JSON.stringify({ format, name, targets: sorted(targets), root: sorted(root) }, null, 1)}\n`;
}
