import { posix } from 'node:path';
import { receiptPath, type Scope, shown } from '../../hosts/install/places.js';
import type { Log } from '../../model/diagnostic.js';
import type { Machine, Step } from '../../model/machine.js';
import { inFolder, withFolders } from '../../model/paths.js';
import { compareText, textFile } from '../../model/tree.js';
import { subjectOf } from './conflicts.js';
import type { Wanted } from './job.js';
import { isPlacedInScope } from './layout.js';
import { hasHash, readFile } from './on-disk.js';
import { type Installed, type Item, idOf, type Receipt, receiptText } from './receipt.js';
import { isTaken, putEntry, takeEntry } from './settle-entry.js';
import { putFiles, takeFiles } from './settle-files.js';
import { closeConfigs, type Edit, type Settled, type Workbench } from './workbench.js';

/** What one bundle should have in a scope after a run. Whatever else the receipt has for it goes. */
export interface Goal {
  name: string;
  version: string;
  wanted: readonly Wanted[];
  /** Items that the run leaves as they are, but for their hosts. */
  untouched: readonly Item[];
  force: boolean;
  keepsEdits: boolean;
}

export interface Plan {
  steps: Step[];
  /** Folders of ours to remove if the steps leave them empty. */
  spentFolders: string[];
  edits: Edit[];
  items: Item[];
}

/**
 * The receipt is written twice: before the first file, owning both what is there and what will be, and after the last.
 * Wherever a run stops, the next one therefore knows each file and entry for ours.
 */
export function planChanges(goal: Goal, receipt: Receipt, scope: Scope, log: Log): Plan {
  const { name, version, force, keepsEdits } = goal;
  const stamp = new Date().toISOString().replace(/[-:.]/g, '');
  const lists = { saves: [], drops: [], steps: [], edits: [] };
  const bench: Workbench = { scope, log, force, keepsEdits, stamp, configs: new Map(), ...lists };
  const others = receipt.bundles.filter((bundle) => bundle.name !== name);
  const old = new Map(receipt.bundles.find((bundle) => bundle.name === name)?.items.map((item) => [idOf(item), item]));
  const staying = new Set([...goal.wanted, ...goal.untouched].map(idOf));
  // The user's entries are displaced first and put back last, in reverse order: each then finds its file as it left it.
  const allowed = mayWrite(goal.wanted, others, bench);
  const displacing = new Set(allowed.filter((item) => !old.has(idOf(item)) && isTaken(item, receipt, bench)));
  const coming = [
    ...[...displacing].sort((a, b) => compareText(idOf(a), idOf(b))),
    ...allowed.filter((item) => !displacing.has(item)),
  ];
  const leaving = [...old.values()]
    .filter((item) => !staying.has(idOf(item)))
    .reverse()
    .sort((a, b) => Number(Boolean(a.displaced)) - Number(Boolean(b.displaced)));
  const settled: Settled[] = [
    ...goal.untouched.map((item) => ({ final: item, meanwhile: old.get(idOf(item)) })),
    ...leaving.map((item) => (item.entry ? takeEntry(item, item.entry, receipt, bench) : takeFiles(item, bench))),
    ...coming.map((item) => {
      const previous = old.get(idOf(item));
      return item.entry ? putEntry(item, item.entry, previous, receipt, bench) : putFiles(item, previous, bench);
    }),
  ];
  closeConfigs(receipt.made.files, bench);

  const withItems = (stage: keyof Settled): Installed[] => {
    const items = settled.flatMap((outcome) => outcome[stage] ?? []);
    const own = { name, version, items: items.map((item) => ({ ...item, hosts: item.hosts.toSorted(compareText) })) };
    own.items.sort((a, b) => compareText(idOf(a), idOf(b)));
    return [...others, ...(items.length > 0 ? [own] : [])].sort((a, b) => compareText(a.name, b.name));
  };
  const made = madeBy(receipt, bench);
  const bundles = withItems('final');
  const final = { bundles, made: stillNeeded(made.after, bundles) };

  const path = receiptPath(scope);
  const found = readFile(path, scope.machine);
  const [interim, last] = [{ bundles: withItems('meanwhile'), made: made.either }, final].map((state) => {
    const text = receiptText(state, scope);
    return text === undefined ? undefined : textFile(text);
  });
  const changes = [...bench.steps.filter(({ after }) => !after), ...bench.steps.filter(({ after }) => after)];
  const isRecorded = last ? hasHash(found, last.hash) : !found;
  const recorded =
    changes.length > 0
      ? [{ path, before: found, after: interim }, ...changes, { path, before: interim, after: last }]
      : isRecorded
        ? []
        : [{ path, before: found, after: last }];
  const kept = new Set(final.made.folders);
  return {
    steps: [...bench.saves, ...recorded, ...bench.drops],
    spentFolders: [
      ...made.after.folders.filter((folder) => !kept.has(folder)),
      ...(scope.kind === 'project' && !last ? [posix.dirname(path)] : []),
    ],
    edits: bench.edits,
    items: bundles.find((bundle) => bundle.name === name)?.items ?? [],
  };
}

/** Refuses what even `--force` must not touch. */
function mayWrite(wanted: readonly Wanted[], others: readonly Installed[], { scope, log }: Workbench): Wanted[] {
  const owners = new Map(
    others.flatMap(({ name, items }) => items.flatMap((item) => (item.hosts.length > 0 ? [[idOf(item), name]] : []))),
  );
  return wanted.filter((item) => {
    const owner = owners.get(idOf(item));
    if (owner !== undefined) {
      log.error('name-taken', {
        message: `${subjectOf(item, scope)} belongs to the installed bundle \`${owner}\`.`,
        fix: `Uninstall \`${owner}\` first.`,
      });
    } else if (!isPlacedInScope(item, scope)) {
      log.error('outside-project', {
        message: `A link in the project leads what ${item.hosts.join(', ')} reads to ${shown(item.entry ? item.path : posix.dirname(item.path), scope)}, where a project install does not write.`,
        fix: 'Replace the link with a real file or folder, or install with --user.',
      });
    }
    return owner === undefined && isPlacedInScope(item, scope);
  });
}

/** What will be there only because of us, `after` the run, and `either` before or after it. */
function madeBy(
  { made }: Receipt,
  { steps, configs, scope, log }: Workbench,
): Record<'after' | 'either', Receipt['made']> {
  const created = steps.flatMap(({ path, before, after }) => (after && !before ? path : []));
  const missing = missingFolders(created, scope.machine);
  const replaced = new Set(steps.map(({ path }) => path));
  for (const path of missing.filter((folder) => !replaced.has(folder) && scope.machine.has('file', folder)))
    log.error('bad-config', {
      message: `${shown(path, scope)} is a file, and must be a folder.`,
      fix: 'Move it away.',
    });
  const folders = [...new Set([...made.folders, ...missing])].sort(compareText);
  const files = [...new Set([...made.files, ...created.filter((path) => configs.has(path))])].sort(compareText);
  const openings = [
    ...made.openings.filter(({ path }) => !configs.has(path)),
    ...[...configs].flatMap(([path, config]) => config.openings.map((opening) => ({ path, ...opening }))),
  ];
  const unique = (all: typeof openings) => {
    const byId = new Map(all.map((opening) => [JSON.stringify([opening.path, opening.key]), opening]));
    return [...byId.keys()].sort(compareText).flatMap((id) => byId.get(id) ?? []);
  };
  return {
    after: { folders, files, openings: unique(openings) },
    either: { folders, files, openings: unique([...made.openings, ...openings]) },
  };
}

/** The folders above these files that are not there, or stand behind a link that must make way. */
function missingFolders(files: readonly string[], machine: Machine): string[] {
  const missing = new Set<string>();
  for (const folder of [...withFolders(files.map(posix.dirname))]
    .filter((path) => path.includes('/'))
    .sort(compareText))
    if (missing.has(posix.dirname(folder)) || machine.kindOf(folder) !== 'folder') missing.add(folder);
  return [...missing];
}

function stillNeeded({ folders, files, openings }: Receipt['made'], bundles: readonly Installed[]): Receipt['made'] {
  const items = bundles.flatMap((bundle) => bundle.items);
  const used = withFolders(
    items.flatMap(({ path, hashes }) => ['', ...Object.keys(hashes)].map((inside) => inFolder(path, inside))),
  );
  return {
    folders: folders.filter((path) => used.has(path)),
    files: files.filter((path) => used.has(path)),
    openings: openings.filter(({ path }) => used.has(path)),
  };
}
