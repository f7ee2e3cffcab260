import { join } from 'node:path';
import { shellWord } from '../formats/shell.js';
import { bytesOf } from '../io/content.js';
import { findSource } from '../io/source-folder.js';
import type { BuildOptions, BuildResult } from '../model/api/build.js';
import { createLog, hasErrors, type Log, settle, startOf } from '../model/diagnostic.js';
import type { Change } from '../model/disk.js';
import type { Bundle } from '../model/target.js';
import { type BuildPlan, type BuildState, type Place, planBuild } from '../plan/build.js';
import { type CompileContext, compile } from './compile.js';
import { checkOutputFolder, defaultOut, readOutput, writeOutput } from './output.js';

export function build(options: BuildOptions = {}): Promise<BuildResult> {
  return buildWith(options, {});
}

/** `written` holds the trees of a watcher's last build, which it need not read back. It is kept up to date. */
export async function buildWith(
  options: BuildOptions,
  { session, written }: Pick<CompileContext, 'session'> & Pick<BuildState, 'written'>,
): Promise<BuildResult> {
  const { out = defaultOut, check, onProgress } = options;
  const source = findSource(options.source);
  const log = createLog();
  const result: BuildResult = { ok: false, diagnostics: [], out, targets: [], skipped: [], changes: [] };
  try {
    checkOutputFolder(out, source);
    const { ok, diagnostics, project, folder, bundles, skipped } = await compile(
      { ...options, source },
      { outputs: [out], session },
    );
    Object.assign(result, { diagnostics, skipped, name: project?.manifest.name, version: project?.manifest.version });
    if (!ok || !project || !folder) return result;

    const skippedIds = skipped.map(({ target }) => target);
    const previous = new Map(written);
    written?.clear();
    let state: BuildState | undefined;
    const makePlan = (): BuildPlan => {
      state = { ...readOutput(out, project, folder), written: previous };
      // To a check, a file in the way is one more difference.
      return planBuild(project, bundles, skippedIds, state, check ? createLog() : log);
    };
    const plan = check ? makePlan() : await writeOutput(out, folder, makePlan, log, onProgress);
    if (project.manifest.installFromRoot && !state?.root) {
      const message =
        "The output folder is not in the source's git repository, so nothing is written at a repository's root.";
      log.note('root-install', { message, fix: 'Build into a folder of that repository, and commit it.' });
    }
    if (!hasErrors(log.diagnostics)) {
      for (const { target, tree } of bundles) written?.set(target.id, tree);
      const bundleFiles = plan.out.changes.filter(({ path }) => path.includes('/'));
      result.changes = [
        ...(await describe(bundleFiles, state?.out, check, log)),
        ...(await describe(plan.root.changes, state?.root, check, log)),
      ];
      result.targets = bundles.map((bundle) => summarise(bundle, join(out, bundle.target.id)));
    }
  } catch (thrown) {
    log.diagnostics.push(settle(thrown));
  }
  return { ...result, ok: !hasErrors(log.diagnostics), diagnostics: [...log.diagnostics, ...result.diagnostics] };
}

function summarise({ target, tree, contents }: Bundle, path: string): BuildResult['targets'][number] {
  const page = [`INSTALL-${target.id}.md`, 'INSTALL.md'].find((name) => tree.has(name));
  // `-n` keeps every file that the workspace already has.
  const copy = `cp -Rn ${shellWord(`${path}/.`)} <workspace>`;
  const use = page
    ? `see its ${page}`
    : target.archive === 'tar.gz'
      ? copy
      : `\`hostpack pack\` makes the .${target.archive} files`;
  return { target: target.id, path, files: tree.size, skills: contents.skills.length, use };
}

const diffsShown = 20;

async function describe(
  changes: readonly Change[],
  place: Place | undefined,
  check: boolean | undefined,
  log: Log,
): Promise<BuildResult['changes']> {
  if (!place) return [];
  const base = place.show('x').slice(0, -1);
  if (!check) return changes.map(({ path, kind }) => ({ path: base + path, kind }));
  const { unifiedDiff } = await import('../formats/unified-diff.js');
  const withDiff = new Set(changes.filter(({ kind }) => kind === 'changed').slice(0, diffsShown));
  return changes.map((change) => {
    const { path, kind, after } = change;
    const message = {
      added: 'The file is missing from the output.',
      changed: 'The file differs from what the source gives.',
      removed: 'The source no longer gives this file.',
    }[kind];
    log.error('output-stale', {
      message,
      fix: 'Run `hostpack build`, and commit the result.',
      at: startOf(base + path),
      sensitive: true,
    });
    return {
      path: base + path,
      kind,
      diff:
        after && withDiff.has(change)
          ? unifiedDiff(base + path, place.disk.read(path).bytes, bytesOf(after))
          : undefined,
    };
  });
}
