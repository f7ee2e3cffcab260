import { join } from 'node:path';
import { writeArchive } from '../io/archive.js';
import { openDiskFolder } from '../io/disk-folder.js';
import { withLock } from '../io/lock.js';
import { realPath } from '../io/real-path.js';
import { withScratch } from '../io/scratch.js';
import { findSource } from '../io/source-folder.js';
import { makeFolder, moveFile, removeFiles, replaceFile, writeFiles, writeTree } from '../io/write-files.js';
import type { PackOptions, PackResult } from '../model/api/release.js';
import { createLog, hasErrors, type Log, settle } from '../model/diagnostic.js';
import type { Manifest } from '../model/project.js';
import { lockFile, pendingRecordFile, recordFile } from '../model/source-folder.js';
import { type FileData, type Tree, textFile } from '../model/tree.js';
import { count } from '../model/wording.js';
import { archivesOf, checksums, checksumsFile, notesFile, releaseNotes } from '../plan/assets.js';
import { planPack } from '../plan/pack.js';
import { compile } from './compile.js';
import { checkOutputFolder } from './output.js';

const githubAssetLimit = 1000;
/** Keeps the archives out of `git add`. It is in no record, so the author may change or delete it. */
const ignoreAll: Tree = new Map([['.gitignore', textFile('*\n')]]);

export async function pack(options: PackOptions = {}): Promise<PackResult> {
  const { out = 'release', onProgress } = options;
  const source = findSource(options.source);
  const log = createLog();
  const result: PackResult = { ok: false, diagnostics: [], out, assets: [], removed: [] };
  try {
    checkOutputFolder(out, source);
    const { ok, diagnostics, project, bundles } = await compile({ source, onProgress }, { outputs: [out] });
    Object.assign(result, { diagnostics, name: project?.manifest.name, version: project?.manifest.version });
    if (!ok || !project) return result;

    await withScratch('pack', async (staging) => {
      const files = new Map<string, FileData>();
      const assets: PackResult['assets'] = [];
      const addAsset = (name: string, file: FileData, target?: string) => {
        files.set(name, file);
        assets.push({ path: join(out, name), target, sha256: file.hash });
      };
      for (const { target, format, tree, name, copies } of bundles.flatMap(archivesOf)) {
        onProgress?.(`Packing ${name}`);
        const file = await writeArchive(join(staging, name), format, tree);
        for (const each of [name, ...copies]) addAsset(each, file, target);
      }
      addAsset(checksumsFile, textFile(checksums(files)));
      files.set(notesFile, textFile(releaseNotes(project.manifest, bundles)));
      if (assets.length > githubAssetLimit) {
        log.warning('too-many-assets', {
          message: `The release has ${count(assets.length, 'file')}, and GitHub attaches at most 1,000 to one.`,
          fix: 'Leave `claude-ai`, which takes a zip for each skill, out of `targets`.',
        });
      }
      const removed = await writeRelease(out, project.manifest, files, log);
      if (removed) Object.assign(result, { assets, removed, notes: join(out, notesFile) });
    });
  } catch (thrown) {
    log.diagnostics.push(settle(thrown));
  }
  return { ...result, ok: !hasErrors(log.diagnostics), diagnostics: [...result.diagnostics, ...log.diagnostics] };
}

/** Returns what it removed, or nothing when it may not write. The record goes first, as in a build. */
async function writeRelease(out: string, manifest: Manifest, files: Tree, log: Log): Promise<string[] | undefined> {
  const folder = realPath(out);
  const removeIfUnused = makeFolder(folder);
  const show = (path: string) => join(out, path);
  return withLock(join(folder, lockFile), () => {
    const disk = openDiskFolder(folder);
    const isNew = disk.namesIn('').every((name) => name === lockFile);
    const { changes, record } = planPack(manifest, files, { disk, show }, log);
    if (hasErrors(log.diagnostics)) return undefined;
    if (isNew) writeTree(folder, ignoreAll);
    removeFiles(folder, changes);
    replaceFile(join(folder, pendingRecordFile), record);
    writeFiles(folder, changes);
    moveFile(join(folder, pendingRecordFile), join(folder, recordFile));
    return changes.flatMap(({ kind, path }) => (kind === 'removed' ? show(path) : []));
  }).finally(removeIfUnused);
}
