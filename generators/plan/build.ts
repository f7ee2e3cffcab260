import { type Log, startOf } from '../model/diagnostic.js';
import type { DiskFolder, FolderChanges } from '../model/disk.js';
import type { Project } from '../model/project.js';
import type { Bundle } from '../model/target.js';
import { type Tree, textFile } from '../model/tree.js';
import type { Hashes, OutputRecord } from './output-record.js';
import { checkRootInstall, type RootPlace } from './root-install.js';
import { type Sync, syncFolder } from './sync-folder.js';

export interface Place {
  disk: DiskFolder;
  /** The path of one of its files, as users should see it. */
  show(path: string): string;
}

export interface BuildState {
  out: Place;
  /** The repository's root, when the output folder lies in it. */
  root?: RootPlace;
  record: OutputRecord;
  pending?: OutputRecord;
  written?: Map<string, Tree>;
}

export interface BuildPlan {
  out: FolderChanges;
  root: FolderChanges;
  record: OutputRecord;
}

const keepBytes = textFile('# Built by hostpack: git must keep these files byte for byte.\n* -text\n');

/** What to change on disk for these bundles. `skipped` names the targets that were skipped, whose old files go. */
export function planBuild(
  project: Project,
  bundles: readonly Bundle[],
  skipped: readonly string[],
  state: BuildState,
  log: Log,
): BuildPlan {
  const { out, root, record, pending, written } = state;
  const plan: BuildPlan = {
    out: { changes: [], vacated: [] },
    root: { changes: [], vacated: [] },
    record: { ...record, targets: merged(record.targets, pending?.targets), root: merged(record.root, pending?.root) },
  };
  const trees = new Map<string, Bundle | undefined>([
    ...skipped.map((id) => [id, undefined] as const),
    ...bundles.map((bundle) => [bundle.target.id, bundle] as const),
  ]);
  const fromRoot = project.manifest.installFromRoot && root !== undefined;

  for (const [id, bundle] of trees) {
    const sync = (part: 'targets' | 'root', tree: Tree, prefix: string, place: Place) => {
      const ownership = {
        written: record[part][id] ?? {},
        pending: pending?.[part][id] ?? {},
        keepsEdited: part === 'targets',
        trusted: part === 'targets' && out.disk.kindOf(id) ? written?.get(id) : undefined,
      };
      const result = syncFolder(tree, prefix, place.disk, ownership);
      report(result, id, place, part === 'root', log);
      if (tree.size > 0) plan.record[part][id] = result.hashes;
      else delete plan.record[part][id];
      const { changes, vacated } = plan[part === 'root' ? 'root' : 'out'];
      for (const change of result.changes) changes.push(change);
      for (const folder of result.vacated) vacated.push(folder);
    };
    sync('targets', bundle?.tree ?? new Map(), `${id}/`, out);
    if (!root) continue;
    const files = fromRoot ? bundle?.target.root?.files(project, `${root.outPath}/${id}`, bundle) : undefined;
    sync('root', files ?? new Map(), '', root);
  }
  if (fromRoot) checkRootInstall(bundles, root, log);
  if (out.disk.kindOf('.gitattributes') === undefined)
    plan.out.changes.push({ path: '.gitattributes', kind: 'added', after: keepBytes });
  return plan;
}

function merged(written: Record<string, Hashes>, pending: Record<string, Hashes> = {}): Record<string, Hashes> {
  return {
    ...written,
    ...Object.fromEntries(Object.entries(pending).map(([id, hashes]) => [id, { ...written[id], ...hashes }])),
  };
}

function report(
  { blocked, edited }: Sync,
  target: string,
  { show }: Place,
  isRoot: boolean,
  { diagnostics }: Log,
): void {
  const about = (path: string) => ({ at: startOf(show(path)), targets: [target], sensitive: true });
  for (const path of new Set(blocked)) {
    diagnostics.push({
      code: 'not-ours',
      severity: 'error',
      message: `hostpack did not write ${show(path)} as it stands, and needs its place.`,
      fix: isRoot
        ? 'Move it away, or turn `install-from-root` off. If it is left from a build whose output folder is gone, delete it.'
        : 'Move it away, or choose another folder with --out.',
      ...about(path),
    });
  }
  for (const { path, emitted } of edited) {
    diagnostics.push({
      code: 'output-edited',
      severity: emitted ? 'note' : 'warning',
      message: emitted
        ? 'The built file was edited by hand, and a build replaces it.'
        : 'The file is no longer built, but was edited by hand, so it is kept.',
      fix: emitted
        ? 'Make the change in the source.'
        : 'Delete it: a host that installs from this folder would still load it.',
      ...about(path),
    });
  }
}
