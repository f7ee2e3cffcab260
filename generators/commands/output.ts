import { join, relative } from 'node:path';
import { openDiskFolder } from '../io/disk-folder.js';
import { isIgnoredIn } from '../io/ignore-rules.js';
import { withLock } from '../io/lock.js';
import { pathBelow, realPath } from '../io/real-path.js';
import type { OpenSource } from '../io/source-folder.js';
import { makeFolder, moveFile, removeFiles, replaceFile, writeFiles } from '../io/write-files.js';
import { hasErrors, type Log, Refusal, startOf } from '../model/diagnostic.js';
import { isWithin } from '../model/paths.js';
import type { Project } from '../model/project.js';
import { lockFile, pendingRecordFile, recordFile } from '../model/source-folder.js';
import type { BuildPlan, BuildState } from '../plan/build.js';
import { emptyRecord, parseRecord, writeRecord } from '../plan/output-record.js';
import { targetIds, targets } from '../targets/index.js';

export const defaultOut = 'dist-targets';

/** Refuses an output folder whose use would lose or hide a part of the source. */
export function checkOutputFolder(out: string, source: string): void {
  const refuse = (reason: string) =>
    new Refusal('bad-output-folder', {
      message: `The output folder ${out} ${reason}.`,
      fix: 'Choose another folder with --out.',
    });
  const [realOut, realSource] = [realPath(out), realPath(source)];
  if (pathBelow(realOut, realSource) !== undefined) throw refuse('is the source, or contains it');
  const inside = pathBelow(realSource, realOut);
  if (inside === undefined || inside === defaultOut) return;
  if (['skills', 'commands', 'agents', 'hooks', 'partials', '.git'].some((folder) => isWithin(folder, inside)))
    throw refuse("lies among the source's own folders");
  // Our record would take the folder out of every bundle, from now on.
  const names = openDiskFolder(realOut).namesIn('');
  const isOurs =
    names.includes(recordFile) ||
    names.includes(pendingRecordFile) ||
    names.every((name) => name.startsWith('.') || targetIds.includes(name));
  if (!isOurs) throw refuse('lies in the source and holds other files, which would no longer ship');
}

export function readOutput(out: string, project: Project, { gitRoot }: OpenSource): BuildState {
  const disk = openDiskFolder(realPath(out));
  const show = (path: string) => join(out, path);
  const [record, pending] = [recordFile, pendingRecordFile].map((file) => {
    if (disk.kindOf(file) !== 'file') return undefined;
    const parsed = parseRecord(disk.read(file).bytes.toString(), show(file), targets);
    if (parsed.name === project.manifest.name) return parsed;
    throw new Refusal('bad-output-folder', {
      message: `The output folder ${out} holds the bundle \`${parsed.name}\`, not \`${project.manifest.name}\`.`,
      fix: 'Choose another folder with --out. If you renamed the bundle, delete the old output first.',
      at: startOf(show(file)),
    });
  });
  const outPath = gitRoot && pathBelow(gitRoot, realPath(out));
  const root =
    gitRoot && outPath
      ? {
          disk: openDiskFolder(gitRoot),
          show: (path: string) => relative('', join(gitRoot, path)),
          outPath,
          ignores: (path: string) => isIgnoredIn(gitRoot, path),
        }
      : undefined;
  return { out: { disk, show }, root, record: record ?? emptyRecord(project.manifest.name), pending };
}

/**
 * Plans under the folder's lock, and applies the plan unless it brought errors. The next record is saved before any
 * file, so that after a crash or a full disk the following build knows each half-written file for ours.
 */
export async function writeOutput(
  out: string,
  { gitRoot = '' }: OpenSource,
  makePlan: () => BuildPlan,
  log: Log,
  onProgress?: (status: string) => void,
): Promise<BuildPlan> {
  const folder = realPath(out);
  const removeIfUnused = makeFolder(folder);
  try {
    return await withLock(join(folder, lockFile), () => {
      const plan = makePlan();
      if (hasErrors(log.diagnostics)) return plan;
      const disk = openDiskFolder(folder);
      const text = writeRecord(plan.record);
      const isCurrent =
        plan.out.changes.length + plan.root.changes.length === 0 &&
        !disk.kindOf(pendingRecordFile) &&
        disk.kindOf(recordFile) === 'file';
      if (isCurrent && disk.read(recordFile).bytes.toString() === text) return plan;
      removeFiles(folder, plan.out.changes, plan.out.vacated);
      removeFiles(gitRoot, plan.root.changes, plan.root.vacated);
      replaceFile(join(folder, pendingRecordFile), text);
      writeFiles(
        folder,
        plan.out.changes,
        onProgress && ((count) => onProgress(`Writing file ${count} of ${plan.out.changes.length}`)),
      );
      writeFiles(gitRoot, plan.root.changes);
      moveFile(join(folder, pendingRecordFile), join(folder, recordFile));
      return plan;
    });
  } finally {
    removeIfUnused();
  }
}
