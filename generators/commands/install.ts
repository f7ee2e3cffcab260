import { sep } from 'node:path';
import type { Host } from '../hosts/install/host.js';
import { bundleFolder, hasScope, isPresent, type Scope } from '../hosts/install/places.js';
import { allHosts, checkHostIds, hostIds, hosts } from '../hosts/install/rows.js';
import { clone, isGitUrl } from '../io/clone.js';
import { withoutUserInfo } from '../io/git.js';
import { withScratch } from '../io/scratch.js';
import { defaultSource, findSource } from '../io/source-folder.js';
import { tidyDiagnostics } from '../lint/tidy.js';
import type { InstallOptions, InstallResult, ManualEntry } from '../model/api/install.js';
import { type Diagnostic, Refusal, settle, UsageError } from '../model/diagnostic.js';
import { folderOf, isWithin } from '../model/paths.js';
import type { Project } from '../model/project.js';
import { installGoal } from '../plan/install/install-goal.js';
import { hostsOf, readReceipt } from '../plan/install/receipt.js';
import { placedOf, usesOf } from '../plan/install/summary.js';
import { compile, fromSource } from './compile.js';
import { changeScope } from './install/change.js';
import { chosenScope } from './install/scope.js';

/** Places a source's skills, MCP servers and instructions in the hosts' own folders: all of them, or nothing. */
export async function install(options: InstallOptions = {}): Promise<InstallResult> {
  const { source = defaultSource(), targets = [], dryRun = false } = options;
  checkHostIds(targets);
  const scope = chosenScope(options);
  const misfit = hosts.find((host) => targets.includes(host.id) && !hasScope(host, scope.kind));
  if (misfit)
    throw new UsageError(`\`${misfit.id}\` has no ${scope.kind} scope. Use ${options.user ? '--project' : '--user'}.`);

  const nothing = {
    ok: false,
    scope: scope.kind,
    dryRun,
    changes: [],
    installed: [],
    hosts: [],
    manual: [],
    variables: [],
  };
  const from = async (folder: string) => ({ ...nothing, ...(await installFolder(findSource(folder), scope, options)) });
  try {
    if (!isGitUrl(source)) return await from(source);
    options.onProgress?.(`Fetching ${withoutUserInfo(source)}`);
    return await withScratch('install', async (scratch) => {
      const folder = await clone(source, scratch);
      const result = await from(folder);
      return { ...result, diagnostics: result.diagnostics.map((found) => atUrl(found, folder, source)) };
    });
  } catch (thrown) {
    return { ...nothing, diagnostics: [settle(thrown)] };
  }
}

async function installFolder(
  source: string,
  scope: Scope,
  options: InstallOptions,
): Promise<Partial<InstallResult> & { diagnostics: Diagnostic[] }> {
  const compiled = await compile(
    { source, targets: [], onProgress: options.onProgress },
    { outputs: installedPaths(scope, source) },
  );
  const { project } = compiled;
  if (!compiled.ok || !project) return { diagnostics: compiled.diagnostics };
  const request = {
    project,
    force: options.force ?? false,
    ...(await pickHosts(project.manifest.name, scope, options)),
  };

  let manual: ManualEntry[] = [];
  const { plan, ...result } = await changeScope(scope, options, (receipt, log) => {
    const [goal, job] = installGoal(request, receipt, scope);
    manual = job.manual;
    const found = [...fromSource(source, aboutSource(job.aboutSource, project, request.named)), ...job.aboutMachine];
    for (const diagnostic of found) log.diagnostics.push(diagnostic);
    return goal;
  });
  const { name, version } = project.manifest;
  if (!plan) return { ...result, name, version };
  const modelOnly = project.skills.flatMap((skill) =>
    skill.frontmatter['user-invocable'] === false ? skill.name : [],
  );
  return {
    ...result,
    name,
    version,
    diagnostics: [...compiled.diagnostics, ...result.diagnostics],
    installed: placedOf(plan.items, scope),
    hosts: usesOf(plan.items, modelOnly, scope),
    manual,
    variables: [...new Set(plan.items.flatMap(({ variables = [] }) => variables))],
  };
}

/** A source may be installed into itself, and must not then take what we wrote for its own files. */
function installedPaths(scope: Scope, source: string): string[] {
  const items = readReceipt(scope).bundles.flatMap((bundle) => bundle.items);
  const paths = [
    folderOf(folderOf(bundleFolder(scope, '_'))),
    ...items.flatMap(({ path, entry }) => (entry ? [] : path)),
  ];
  const root = scope.machine.resolve(source);
  return paths.filter((path) => path !== root && isWithin(root, path));
}

async function pickHosts(bundle: string, scope: Scope, { targets = [], choose }: InstallOptions) {
  const possible = hosts.filter((host) => hasScope(host, scope.kind));
  const present = () => {
    const { made } = readReceipt({ ...scope, kind: 'user', root: scope.machine.home });
    const ours = new Set([...made.folders, ...made.files]);
    return possible.filter((host) => isPresent(host, scope.machine, ours));
  };
  const idsOf = (some: Host[]) => some.map(({ id }) => id);
  if (targets.length > 0) return { named: targets, detected: targets.includes(allHosts) ? idsOf(present()) : [] };
  const detected = idsOf(present());
  if (choose) {
    const named = await choose(possible.map(({ id, name }) => ({ id, name, detected: detected.includes(id) })));
    if (!named?.length) throw new Refusal('cancelled', { message: 'Nothing was changed.', fix: 'Nothing.' });
    return { named, detected: [] };
  }
  // An upgrade needs no host here, as in a project's CI.
  if (
    detected.length > 0 ||
    readReceipt(scope).bundles.some(({ name, items }) => name === bundle && hostsOf(items).length > 0)
  )
    return { named: [], detected };
  throw new Refusal('no-host', {
    message: 'No host was found on this machine.',
    fix: `Name one with --target: ${[...idsOf(possible), allHosts].join(', ')}.`,
  });
}

/** A skill that a host would drop stops the install only if the user named that host. */
function aboutSource(found: readonly Diagnostic[], { manifest }: Project, named: readonly string[]): Diagnostic[] {
  const weighed = found.map((diagnostic): Diagnostic => {
    const isNamed = diagnostic.targets.some((id) => named.includes(id));
    return diagnostic.severity === 'error' && !isNamed ? { ...diagnostic, severity: 'warning' } : diagnostic;
  });
  // These two tell the user what to do, so the author cannot silence them.
  const allow = manifest.allow.filter(({ code }) => code !== 'variable-left-out' && code !== 'server-left-out');
  return tidyDiagnostics(weighed, allow, hostIds);
}

/** The checkout is gone by the time that a position is shown. */
function atUrl(diagnostic: Diagnostic, folder: string, url: string): Diagnostic {
  const { at } = diagnostic;
  if (!at?.file.startsWith(folder)) return diagnostic;
  const file = withoutUserInfo(url) + at.file.slice(folder.length).replaceAll(sep, '/');
  return { ...diagnostic, at: { ...at, file } };
}
