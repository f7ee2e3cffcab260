import { join, sep } from 'node:path';
import { HostFailure, printed, succeed } from '../../hosts/probes/answers.js';
import { projectBoundary } from '../../hosts/probes/isolation.js';
import type { Probe } from '../../hosts/probes/probe.js';
import { slotsOf, variablesIn } from '../../hosts/stand-ins/arrivals.js';
import { type StoodIn, withStandIns } from '../../hosts/stand-ins/bundle.js';
import { type Comparison, compare } from '../../hosts/stand-ins/compare.js';
import { loaderVariable } from '../../hosts/stand-ins/entries.js';
import { bytesOf } from '../../io/content.js';
import { pathExists } from '../../io/scratch.js';
import { writeTree } from '../../io/write-files.js';
import { withFolders } from '../../model/paths.js';
import type { Project } from '../../model/project.js';
import type { Bundle } from '../../model/target.js';
import type { FileData, Tree } from '../../model/tree.js';
import type { HostResult } from '../../model/verdict.js';
import { type Job, runJob, tidyFailure } from './job.js';
import { type OpenSandbox, textTree } from './sandbox.js';
import { openStandIns, type StandIns } from './stand-ins.js';

const textOf = (file: FileData) => bytesOf(file).toString();

/** Installs `tree`, which is the bundle's unless a test damaged it, and compares what the host loads with the bundle. */
export async function verifyHost(
  probe: Probe,
  project: Project,
  bundle: Bundle,
  tree: Tree,
  job: Job,
): Promise<HostResult> {
  const { target, program, layout } = probe;
  const result: HostResult = {
    target,
    version: null,
    status: 'failed',
    checked: {},
    notChecked: [],
    failures: [],
    warnings: [],
  };

  async function inspect(sandbox: OpenSandbox, standIns: StandIns, begin: (step: string) => void): Promise<Comparison> {
    writeTree(sandbox.workspace, textTree(projectBoundary));
    const greeting = printed(await succeed(sandbox, program, ['--version']));
    result.version = /\d+\.\d+\.\d+(?:-[\w.]*\w)?/.exec(greeting)?.[0] ?? null;
    if (!result.version) throw new HostFailure(`\`${program} --version\` printed no version.`, greeting);

    begin('installing');
    const standIn = (files: Tree): StoodIn =>
      layout
        ? withStandIns(files, layout, standIns, textOf)
        : { tree: files, servers: new Map(), hooks: [], withheld: [] };
    const declared = standIn(bundle.tree);
    const installation = { ...bundle.origin, folder: join(sandbox.folder, 'bundle') };
    writeTree(installation.folder, (tree === bundle.tree ? declared : standIn(tree)).tree);
    for (const name of [...declared.servers.values()].flatMap(slotsOf).flatMap(({ written }) => variablesIn(written))) {
      if (!loaderVariable.test(name)) sandbox.env[name] ??= `stand-in-for-${name}-value`;
    }
    const remarks = (await probe.install(sandbox, installation)).split('\n');

    begin('asking what it loaded');
    const loaded = await probe.ask(sandbox, installation);
    const evidence = {
      project,
      bundle,
      declared,
      loaded: { ...loaded, root: loaded.root ?? installation.folder },
      remarks,
      visits: standIns.visits(),
      paths: withFolders(bundle.tree.keys()),
      env: sandbox.env,
      exists: pathExists,
      read: (path: string) => (bundle.tree.has(path) ? textOf(bundle.tree.get(path) as FileData) : ''),
    };
    const comparison = compare(evidence);
    if (!probe.explain || comparison.failures.every(({ reason }) => reason)) return comparison;
    return compare({ ...evidence, remarks: [...remarks, ...(await probe.explain(sandbox, installation))] });
  }

  await runJob(target, job, async (sandbox, begin) => {
    const standIns = await openStandIns(join(sandbox.folder, 'stand-ins'));
    const hide = (text: string) =>
      text.replaceAll(join(sandbox.folder, 'bundle') + sep, '').replaceAll(sandbox.folder, '<scratch>');
    try {
      Object.assign(result, await inspect(sandbox, standIns, begin));
    } catch (thrown) {
      if (!(thrown instanceof HostFailure)) throw thrown;
      result.failures = [{ code: 'host-failed', message: sandbox.stopped ?? thrown.message, reason: thrown.reason }];
    } finally {
      standIns.close();
    }
    result.failures = result.failures.map((failure) => tidyFailure(failure, hide));
    result.warnings = result.warnings.map(hide);
  });
  return { ...result, status: result.failures.length === 0 ? 'passed' : 'failed' };
}
