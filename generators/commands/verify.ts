import { join } from 'node:path';
import { probes } from '../hosts/probes/index.js';
import { findSource } from '../io/source-folder.js';
import { findProgram } from '../io/spawn.js';
import type { VerifyOptions, VerifyResult } from '../model/api/verify.js';
import { createLog, type Diagnostic, hasErrors, settle, UsageError } from '../model/diagnostic.js';
import type { Tree } from '../model/tree.js';
import type { Failure, HostResult, ServerResult } from '../model/verdict.js';
import { targetIds } from '../targets/index.js';
import { type Compilation, compile } from './compile.js';
import { verifyHost } from './verify/host.js';
import type { Job } from './verify/job.js';

/** For tests of `verify` itself, not for users of the library. */
export interface VerifyContext {
  /** Changes a bundle between compiling and installing. */
  damage?(tree: Tree): Tree;
}

const longestTimeout = 86_400;
const inBundle = "Correct the source. If it is right, compare the host's version with the one in docs/verifying.md.";
const fixes: Partial<Record<Failure['code'], string>> = {
  'host-failed': 'Go by what the host printed. On a slow machine, raise --timeout.',
  'server-failed': "Run the server's command by hand, and set the variables that it needs.",
  'unknown-tool': "Use the server's own name for the tool.",
};

/** Installs each bundle in its real host, under a scratch home, and compares what loads with the source. */
export async function verify(options: VerifyOptions = {}, { damage }: VerifyContext = {}): Promise<VerifyResult> {
  const { targets, live, timeout = 180, env = process.env, signal, onStep, onProgress } = options;
  if (!(timeout > 0 && timeout <= longestTimeout))
    throw new UsageError(`The timeout must be above 0 and at most ${longestTimeout} seconds.`);
  const source = findSource(options.source);
  const compilation = await compile({ source, targets, onProgress });
  const { project, bundles, skipped } = compilation;
  const diagnostics = compilation.diagnostics.filter(bearsOnChecks);
  if (!compilation.ok || !project) return { ok: false, diagnostics, hosts: [], servers: [] };

  const job: Job = { env, seconds: timeout, signal, onStep };
  const announce = <T extends { status: string }>(name: string, result: T) => {
    if (!signal?.aborted) onStep?.(name, result.status);
    return result;
  };
  const built = [...bundles.map(({ target }) => target.id), ...skipped.map(({ target }) => target)];
  const hostRuns = targetIds
    .filter((id) => built.includes(id))
    .map(async (id) => {
      const probe = probes.find(({ target }) => target === id);
      const bundle = bundles.find(({ target }) => target.id === id);
      if (!probe || !bundle || !findProgram(probe.program, env)) return skip(id, compilation);
      return announce(id, await verifyHost(probe, project, bundle, damage?.(bundle.tree) ?? bundle.tree, job));
    });
  const serverRuns = (live ? project.servers : []).map(async (server) => {
    const { verifyServer } = await import('./verify/live.js');
    const result = await verifyServer(server, project, job);
    const failures = result.failures.map((failure) => ({
      ...failure,
      at: failure.at && { ...failure.at, file: join(source, failure.at.file) },
    }));
    return announce(`server ${server.name}`, { ...result, failures });
  });
  // One run's failed IO must not cut short the others' cleaning up.
  const [hostOutcomes, serverOutcomes] = await Promise.all([
    Promise.allSettled(hostRuns),
    Promise.allSettled(serverRuns),
  ]);
  const finished = <T>(outcomes: PromiseSettledResult<T>[]) =>
    outcomes.flatMap((outcome) => {
      if (outcome.status === 'rejected') diagnostics.push(settle(outcome.reason));
      return outcome.status === 'fulfilled' ? [outcome.value] : [];
    });
  const [hosts, servers] = [finished(hostOutcomes), finished(serverOutcomes)];
  diagnostics.push(...diagnose(hosts, servers, options));
  return { ok: !hasErrors(diagnostics), diagnostics, hosts, servers };
}

/** What a target that has no check loses is for `lint` to say. */
function bearsOnChecks({ severity, targets }: Diagnostic): boolean {
  return severity === 'error' || targets.length === 0 || probes.some(({ target }) => targets.includes(target));
}

function skip(target: string, { skipped }: Compilation): HostResult {
  const probe = probes.find((each) => each.target === target);
  const unbuilt = skipped.find((each) => each.target === target)?.reason;
  const why = !probe
    ? { reason: 'hostpack has no check for this target' }
    : unbuilt
      ? {
          reason:
            unbuilt === 'empty'
              ? 'the source has nothing that it can carry'
              : 'its bundle was not built; see the warnings',
        }
      : { reason: `\`${probe.program}\` is not on PATH`, install: `npm install -g ${probe.package}` };
  return { target, version: null, status: 'skipped', checked: {}, notChecked: [], failures: [], warnings: [], ...why };
}

function diagnose(hosts: HostResult[], servers: ServerResult[], { targets, signal }: VerifyOptions): Diagnostic[] {
  const run = createLog();
  if (signal?.aborted) {
    run.error('not-verified', { message: 'The run was interrupted.', fix: 'Run the command again.' });
    return run.diagnostics;
  }
  const report = (failures: Failure[], concerned: string[]) => {
    for (const { code, message, reason, at } of failures) {
      const finding = { message: reason ? `${message}\n${reason}` : message, fix: fixes[code] ?? inBundle, at };
      createLog(concerned, run.diagnostics).error(code, finding);
    }
  };
  for (const { target, status, failures, warnings, reason, install } of hosts) {
    const log = createLog([target], run.diagnostics);
    report(failures, [target]);
    for (const message of warnings)
      log.warning('undeclared-skill', {
        message,
        fix: 'If that is not meant, rename the file or name it in `exclude`.',
      });
    if (status === 'skipped' && targets) {
      log.error('not-verified', {
        message: `The target \`${target}\` was asked for, but skipped: ${reason}.`,
        fix: install ? `Install it: ${install}` : 'Leave it out of --target.',
      });
    }
  }
  for (const { failures } of servers) report(failures, []);
  if (!targets && hosts.every(({ status }) => status === 'skipped')) {
    const installs = hosts.flatMap(({ install }) => install ?? []);
    run.error('not-verified', {
      message: 'No host was checked.',
      fix: installs[0]
        ? `Install at least one, such as with: ${installs[0]}`
        : `Build one of these targets: ${probes.map(({ target }) => target).join(', ')}.`,
    });
  }
  return run.diagnostics;
}
