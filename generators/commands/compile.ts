import { join } from 'node:path';
import { bytesOf } from '../io/content.js';
import { findSource, type OpenSource, openSource } from '../io/source-folder.js';
import { lintQuickly, lintSlowly } from '../lint/index.js';
import { tidyDiagnostics } from '../lint/tidy.js';
import type { BuildResult, CompileOptions } from '../model/api/build.js';
import { createLog, type Diagnostic, hasErrors, type Outcome, settle, UsageError } from '../model/diagnostic.js';
import type { Project } from '../model/project.js';
import type { Bundle, Target } from '../model/target.js';
import { suggest } from '../model/wording.js';
import { readProject, type SkillCache } from '../source/project.js';
import { targets as allTargets, targetIds } from '../targets/index.js';

/** For other commands, not for users of the library. */
export interface CompileContext {
  /** Folders that the caller will write, which are no part of the source. */
  outputs?: readonly string[];
  /** Also run the slow checks. */
  thorough?: boolean;
  /** What a watcher keeps between builds. */
  session?: { folder: OpenSource; cache: SkillCache; memoFor(project: Project): Project['memo'] };
}

export interface Compilation extends Outcome {
  /** Absent when not even the manifest could be read. Incomplete unless `ok`. */
  project?: Project;
  folder?: OpenSource;
  bundles: Bundle[];
  skipped: BuildResult['skipped'];
}

export function targetById(id: string): Target {
  const target = allTargets.find((known) => known.id === id);
  if (!target) throw new UsageError(`\`${id}\` is not a target. ${suggest(id, targetIds)}`);
  return target;
}

/** Turns a source into bundles in memory. Each diagnostic's file is a path from the current folder. */
export async function compile(
  options: CompileOptions = {},
  { outputs = [], thorough, session }: CompileContext = {},
): Promise<Compilation> {
  const { strict, onProgress } = options;
  const source = findSource(options.source);
  for (const id of options.targets ?? []) targetById(id);
  const log = createLog();
  const result: Omit<Compilation, keyof Outcome> = { bundles: [], skipped: [] };
  let selected = options.targets ?? targetIds;
  try {
    const folder = session?.folder ?? openSource(source, outputs);
    const project = await readProject(folder, { targets: targetIds, cache: session?.cache, onProgress }, log);
    project.memo = session?.memoFor(project);
    Object.assign(result, { folder, project });
    const named = options.targets ?? project.manifest.targets;
    selected = targetIds.filter((id) => named?.includes(id) ?? true);
    const readers = selected.filter((id) => targetById(id).supports.skills[0] !== 'lost');
    const findings = [lintQuickly(project, readers)];
    if (thorough) findings.push(lintSlowly(project, readers, ({ data }) => bytesOf(data).toString()));
    for (const target of selected.map(targetById)) {
      onProgress?.(`Compiling for ${target.id}`);
      findings.push(emit(target, project, named !== undefined, result));
    }
    // A target may be empty only because a file could not be read.
    const isWhole = !hasErrors(log.diagnostics);
    for (const found of findings.flat())
      if (isWhole || found.code !== 'target-skipped' || found.severity !== 'note') log.diagnostics.push(found);
    if (result.bundles.length === 0 && result.skipped.some(({ reason }) => reason === 'refused')) {
      log.error('target-skipped', {
        message: 'No target could be built.',
        fix: 'Mend what the warnings name.',
        at: project.manifest.at,
      });
    }
  } catch (thrown) {
    log.diagnostics.push(settle(thrown));
  }
  const diagnostics = fromSource(
    source,
    tidyDiagnostics(log.diagnostics, result.project?.manifest.allow ?? [], selected),
  );
  return { ...result, ok: passes(diagnostics, strict), diagnostics };
}

function passes(diagnostics: readonly Diagnostic[], strict = false): boolean {
  return !diagnostics.some(({ severity }) => severity === 'error' || (strict && severity === 'warning'));
}

/** Gives positions inside a source as paths that an editor can open. */
export function fromSource(source: string, diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.map((diagnostic) => {
    const { at } = diagnostic;
    return at ? { ...diagnostic, at: { ...at, file: join(source, at.file) } } : diagnostic;
  });
}

function emit(
  target: Target,
  project: Project,
  isNamed: boolean,
  { bundles, skipped }: Omit<Compilation, keyof Outcome>,
): Diagnostic[] {
  const { diagnostics, ...bundle } = target.emit(project);
  const log = createLog([target.id]);
  if (hasErrors(diagnostics) && !isNamed) {
    skipped.push({ target: target.id, reason: 'refused' });
    const reasons = diagnostics.filter(({ severity }) => severity === 'error');
    log.warning('target-skipped', {
      message: `The \`${target.id}\` target is skipped. ${reasons[0]?.message}`,
      fix: 'Mend that, or list the targets that you want in `targets`.',
      at: reasons[0]?.at,
    });
    return [...reasons.map((reason): Diagnostic => ({ ...reason, severity: 'warning' })), ...log.diagnostics];
  }
  if (bundle.tree.size > 0) bundles.push({ target, ...bundle });
  else {
    skipped.push({ target: target.id, reason: 'empty' });
    log.note('target-skipped', {
      message: 'The source has nothing that these targets can carry.',
      fix: 'Nothing.',
      at: project.manifest.at,
    });
  }
  return [...diagnostics, ...log.diagnostics];
}
