import { join, relative } from 'node:path';
import { type Git, openGit } from '../io/git.js';
import { changesIn, storeCommits } from '../io/git-commits.js';
import { fetchHistories, findRemote, listBranches, pushBranches, type Remote } from '../io/git-remote.js';
import type { OpenSource } from '../io/source-folder.js';
import { findUncommitted } from '../io/uncommitted.js';
import type { PublishOptions, PublishResult } from '../model/api/release.js';
import { createLog, hasErrors, type Log, Refusal, settle, startOf } from '../model/diagnostic.js';
import type { Manifest } from '../model/project.js';
import { type BranchCommit, publicationMessage, readPublication } from '../model/publication.js';
import type { Bundle } from '../model/target.js';
import { count, listOf } from '../model/wording.js';
import {
  type Branch,
  branchTree,
  checkBranchNames,
  checkVersion,
  type PublishPlan,
  planPublish,
} from '../plan/publish.js';
import { targets } from '../targets/index.js';
import { branchOf, repositoryKey } from '../targets/shared/routes.js';
import { compile } from './compile.js';

export async function publish(options: PublishOptions = {}): Promise<PublishResult> {
  const { source, onProgress, dryRun = false } = options;
  const log = createLog();
  const result: PublishResult = { ok: false, diagnostics: [], dryRun, branches: [] };
  try {
    const { ok, diagnostics, project, folder, bundles } = await compile({ source, onProgress });
    Object.assign(result, { diagnostics, name: project?.manifest.name, version: project?.manifest.version });
    if (!ok || !project || !folder) return result;
    const { at } = project.manifest;
    const manifest = { ...project.manifest, at: { ...at, file: relative('', join(folder.root, at.file)) } };
    checkVersion(manifest, log.error);
    const { git, commit } = await openCommitted(folder, log);
    const remote = await findRemote(git, options.remote ?? 'origin');
    Object.assign(result, { sourceCommit: commit, url: remote.url });
    if (!hasErrors(log.diagnostics)) {
      const job = { git, remote, manifest, commit, dryRun, onProgress, log };
      const installable = bundles.filter(({ target }) => target.branch);
      Object.assign(result, await publishBundles(installable, job));
    }
  } catch (thrown) {
    log.diagnostics.push(settle(thrown));
  }
  // Ours go last, or the source's warnings would push a refusal off the screen.
  return { ...result, ok: !hasErrors(log.diagnostics), diagnostics: [...result.diagnostics, ...log.diagnostics] };
}

/** The source's repository, and the commit that the source must equal. */
async function openCommitted(folder: OpenSource, log: Log): Promise<{ git: Git; commit: string }> {
  const git = folder.gitRoot ? openGit(folder.gitRoot) : undefined;
  const commit = await git?.run(['rev-list', '--max-count=1', '--ignore-missing', 'HEAD', '--']);
  if (!git || !commit) {
    throw new Refusal('no-repository', {
      message: git ? 'The repository has no commit yet.' : 'The source is not in a git repository.',
      fix: `${git ? 'Commit' : 'Run `git init`, add a remote and commit'} the source: each release names its commit.`,
    });
  }
  for (const [path, difference] of await findUncommitted(git, folder)) {
    log.error('uncommitted', {
      message: {
        modified: 'A file of the source has changes that are not committed.',
        deleted: 'A committed file of the source is missing from the work tree or the index.',
        untracked: 'A file of the source is not tracked by git.',
      }[difference],
      fix: 'Commit the change, or undo it: each release names the commit that it was built from.',
      at: startOf(relative('', join(git.root, path))),
      sensitive: true,
    });
  }
  return { git, commit };
}

interface Job extends Pick<PublishOptions, 'onProgress' | 'dryRun'> {
  git: Git;
  remote: Remote;
  manifest: Manifest;
  commit: string;
  log: Log;
}

async function publishBundles(bundles: readonly Bundle[], job: Job): Promise<Pick<PublishResult, 'held' | 'branches'>> {
  const { git, remote, manifest, dryRun, onProgress, log } = job;
  const branches = await prepareBranches(bundles, job);
  const { held, moving, conflicts } = planPublish(manifest, branches, log);
  await reportConflicts(conflicts, job);
  if (hasErrors(log.diagnostics)) return { branches: [] };

  const url = installUrl(job);
  const results: PublishResult['branches'] = [];
  for (const { target, origin } of bundles) {
    const tip = branches.find((branch) => branch.target === target.id)?.history[0]?.id;
    const next = moving.find((branch) => branch.target === target.id)?.candidate.id;
    results.push({
      target: target.id,
      host: target.host,
      branch: branchOf(target.id),
      status: held ? 'held' : !next ? 'unchanged' : tip ? 'updated' : 'created',
      commit: dryRun ? tip : (next ?? tip),
      changes: next ? await changesIn(git, next) : [],
      route: target.routes({ ...origin, url, fromRoot: false }).find(({ from }) => from === 'branch'),
    });
  }
  if (!dryRun && moving.length > 0) {
    onProgress?.(`Pushing to ${remote.url}`);
    await pushBranches(git, remote, new Map(moving.map(({ target, candidate }) => [branchOf(target), candidate.id])));
  }
  return { held, branches: results };
}

/** Reads the remote's branches, and stores the commit that each would get. */
async function prepareBranches(bundles: readonly Bundle[], job: Job): Promise<Branch[]> {
  const { git, remote, manifest, commit, onProgress, log } = job;
  const { name, version } = manifest;
  const ids = bundles.map(({ target }) => target.id);
  onProgress?.(`Reading ${remote.url}`);
  const tips = await listBranches(git, remote);
  checkBranchNames(ids, tips.keys(), log);
  const known = [...tips].filter(([branch]) => targets.some(({ id }) => branchOf(id) === branch));
  const histories = await fetchHistories(git, remote, new Map(known));
  const historyOf = (target: string) => histories.get(branchOf(target)) ?? [];

  for (const { id } of targets.filter((target) => !ids.includes(target.id))) {
    const left = historyOf(id).map(readPublication)[0];
    if (left?.name !== name) continue;
    createLog([id], log.diagnostics).warning('branch-left', {
      message: `The \`${id}\` target is no longer built, so users of \`${branchOf(id)}\` stay at ${left.version}.`,
      fix: 'Build that target again, or delete its branch on the remote.',
    });
  }
  onProgress?.('Writing the commits');
  const candidates = await storeCommits(
    git,
    bundles.map(({ target: { id }, tree }) => ({
      tree: branchTree(tree),
      message: publicationMessage({ name, target: id, version, source: commit }),
      parent: historyOf(id)[0]?.id,
    })),
  );
  return ids.map((target, index) => ({
    target,
    history: historyOf(target),
    candidate: candidates[index] as BranchCommit,
  }));
}

const pathsNamed = 5;

async function reportConflicts(conflicts: PublishPlan['conflicts'], { git, manifest, log }: Job): Promise<void> {
  const [first] = conflicts;
  if (!first) return;
  const paths = (await changesIn(git, first.branch.candidate.id, first.published.id)).map(({ path }) => path);
  const named = paths.length > pathsNamed ? [...paths.slice(0, 3), count(paths.length - 3, 'more file')] : paths;
  const concerned = conflicts.map(({ branch }) => branch.target);
  createLog(concerned, log.diagnostics).error('version-published', {
    message: `${manifest.version} is already published with other content: \`${branchOf(first.branch.target)}\` differs in ${listOf(named)}.`,
    fix: 'Raise the version. Claude Code never fetches a change under a version that it has.',
    at: manifest.at,
  });
}

/** The manifest's spelling of the repository is the public one, where the remote's may need this user's SSH key. */
function installUrl({ remote, manifest: { repository, at }, log }: Job): string {
  if (repository && (remote.isLocal || repositoryKey(repository) === repositoryKey(remote.url))) return repository;
  log.warning('repository-url', {
    message: repository
      ? `The commands in each INSTALL.md name ${repository}, but the branches go to ${remote.url}.`
      : 'The manifest has no `repository`, so no INSTALL.md says how to install from the branches.',
    fix: remote.isLocal
      ? 'Set it to a URL that serves the remote: most hosts install no branch from a folder.'
      : `If users install from ${remote.url}, make that the manifest's \`repository\`.`,
    at,
  });
  return remote.url;
}
