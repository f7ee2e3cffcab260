import { dirname, join, relative } from 'node:path';
import { decodeText } from '../formats/decode.js';
import { readJson } from '../formats/json.js';
import { probes } from '../hosts/probes/index.js';
import { openDiskFolder } from '../io/disk-folder.js';
import { openGit } from '../io/git.js';
import { findGitRoot } from '../io/git-root.js';
import { pathBelow, realPath } from '../io/real-path.js';
import type { OpenSource } from '../io/source-folder.js';
import { writeFiles } from '../io/write-files.js';
import type { WorkflowOptions, WorkflowResult } from '../model/api/release.js';
import { createLog, hasErrors, type Log, type Outcome, settle } from '../model/diagnostic.js';
import type { Change } from '../model/disk.js';
import { folderOf } from '../model/paths.js';
import type { Manifest } from '../model/project.js';
import { recordFile } from '../model/source-folder.js';
import type { Bundle } from '../model/target.js';
import { hashOf, textFile } from '../model/tree.js';
import type { Place } from '../plan/build.js';
import { findPinned } from '../plan/pinned.js';
import { checkVersion } from '../plan/publish.js';
import { syncFolder } from '../plan/sync-folder.js';
import { isUnedited, type Repository, workflowFiles } from '../plan/workflows.js';
import { compile } from './compile.js';
import { defaultOut } from './output.js';

export async function workflow({ source, onProgress }: WorkflowOptions = {}): Promise<WorkflowResult> {
  const log = createLog();
  const result: Omit<WorkflowResult, keyof Outcome> = { files: [] };
  try {
    const { ok, diagnostics, project, folder, bundles } = await compile({ source, onProgress });
    if (!ok || !project || !folder) return { ...result, ok, diagnostics };
    // Before `git init`, the folder that the author works in is the one that will become the repository.
    const here = realPath('.');
    const top = folder.gitRoot ?? (pathBelow(here, folder.root) === undefined ? folder.root : here);
    const root: Place = { disk: openDiskFolder(top), show: (path) => relative('', join(top, path)) };
    const files = workflowFiles(await readRepository(top, root, folder, project.manifest, bundles, log));
    checkVersion(project.manifest, log.warning);
    const { repository, at } = project.manifest;
    if (!repository) {
      log.warning('repository-url', {
        message:
          'The manifest has no `repository`, so each release would tell users to download and unpack an archive.',
        fix: "Set it to the repository's URL before you tag: a published version cannot be changed.",
        at: { ...at, file: relative('', join(folder.root, at.file)) },
      });
    }
    const changes = planFiles(files, root, log);
    if (!hasErrors(log.diagnostics)) {
      writeFiles(top, changes);
      result.version = project.manifest.version;
      result.files = [...files.keys()].map((path) => ({
        path: root.show(path),
        kind: changes.find((change) => change.path === path)?.kind ?? 'unchanged',
      }));
    }
  } catch (thrown) {
    log.diagnostics.push(settle(thrown));
  }
  return { ...result, ok: !hasErrors(log.diagnostics), diagnostics: log.diagnostics };
}

async function readRepository(
  top: string,
  root: Place,
  source: OpenSource,
  { name, installFromRoot }: Manifest,
  bundles: readonly Bundle[],
  log: Log,
): Promise<Repository> {
  const listFiles = async (...args: string[]): Promise<string[]> =>
    source.gitRoot ? openGit(top).list(['ls-files', '-z', ...args]) : [];
  const ignored = await listFiles('--others', '--ignored', '--directory', '--exclude-standard');
  const records = await listFiles('--cached', '--others', '--exclude-standard', `*/${recordFile}`);
  const out = findOutputFolder(records, root, name) ?? defaultOut;
  const inputFolders = new Set([...source.inputs].map(dirname));
  return {
    ...findPinned(root, (path) => ignored.includes(path), log),
    source: pathBelow(top, source.root) ?? '',
    out: ignored.includes(`${out}/`) && !installFromRoot ? undefined : out,
    needsOut: installFromRoot,
    release: (await listFiles('release')).length > 0 ? 'hostpack-release' : 'release',
    hosts: probes.flatMap((probe) => (bundles.some(({ target }) => target.id === probe.target) ? probe.package : [])),
    lfs: (await listFiles(':(attr:filter=lfs)')).some((path) => source.inputs.has(join(top, path))),
    submodules: [...inputFolders].some((folder) => findGitRoot(folder) !== source.gitRoot),
  };
}

/** The folder, among those with these records, that this bundle was built into. */
function findOutputFolder(records: readonly string[], { disk, show }: Place, name: string): string | undefined {
  const folders = records.flatMap((path) => {
    if (disk.kindOf(path) !== 'file') return [];
    const { data } = readJson(disk.read(path).bytes.toString(), show(path));
    return data.name === name && 'targets' in data ? folderOf(path) : [];
  });
  return folders.includes(defaultOut) ? defaultOut : folders[0];
}

function planFiles(files: ReadonlyMap<string, string>, { disk, show }: Place, log: Log): Change[] {
  const written = Object.fromEntries(
    [...files.keys()].flatMap((path) => {
      const bytes = disk.kindOf(path) === 'file' ? disk.read(path).bytes : undefined;
      const isOurs = bytes && isUnedited(decodeText(bytes, show(path)).replaceAll('\r\n', '\n'));
      return isOurs ? [[path, hashOf(bytes)]] : [];
    }),
  );
  const tree = new Map([...files].map(([path, text]) => [path, textFile(text)]));
  const { changes, blocked } = syncFolder(tree, '', disk, { written, pending: {}, keepsEdited: false });
  for (const path of new Set(blocked)) {
    log.error('not-ours', {
      message: `hostpack did not write ${show(path)} as it stands, and needs its place.`,
      fix: 'Move it away and run the command again, then carry your changes over.',
    });
  }
  return changes;
}
