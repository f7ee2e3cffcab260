import { configEntry } from '../../formats/edit-config.js';
import { firstLiberty } from '../../formats/edit-json.js';
import { writeYaml } from '../../formats/yaml.js';
import { withoutPassedOn } from '../../hosts/install/entries.js';
import type { Host, McpFile } from '../../hosts/install/host.js';
import { bundleFolder, expand, placesOf, shown } from '../../hosts/install/places.js';
import { profiles } from '../../hosts/install/profiles.js';
import { mapValues } from '../../model/data.js';
import { createLog, positionIn, startOf } from '../../model/diagnostic.js';
import { below, relativeFrom, resolveFrom } from '../../model/paths.js';
import type { Data, Project } from '../../model/project.js';
import { isVariable, type Server, type Value, valuesOf, variablesOf } from '../../model/server.js';
import { listOf } from '../../model/wording.js';
import { startDraft } from '../../targets/shared/draft.js';
import type { Draft } from '../../targets/shared/profile.js';
import { noteWorkingFolder } from '../../targets/shared/servers.js';
import { type Job, machineLog, want, wantedOf } from './job.js';
import { readText } from './on-disk.js';

/** A server's writable folder, inside the bundle's stable copy. */
export const dataFolder = '.data';

export const usesFolder = (server: Server, kind: 'root' | 'data'): boolean =>
  valuesOf(server).some((value) => value.some((part) => typeof part === 'object' && part.kind === kind));

/** A draft of the stable copy, which is laid out as a plugin is. */
export function pluginDraft(project: Project, host = profiles.neutral.host): Draft {
  const skills = project.skills.map((skill) => ({ ...skill, targets: undefined, nativeTo: [] }));
  return startDraft(
    { ...project, skills, native: {} },
    { ...profiles.neutral, host, layout: 'plugin', skillsFolder: 'skills' },
  );
}

export function placeServers(job: Job): void {
  for (const host of job.hosts)
    for (const server of job.project.servers) if (host.mcp) placeServer(server, host, host.mcp, job);
}

function placeServer(server: Server, host: Host, mcp: McpFile, job: Job): void {
  const { project, scope } = job;
  const key = [mcp.table, server.name];
  const path = configFor(key, mcp, job);
  const where = path ? shown(path, scope) : shown(expand(mcp.byHand ?? '', scope.machine) ?? '', scope);
  const draft = pluginDraft(project, host.name);
  const entry = entryFor(server, mcp, path !== undefined, draft, job);
  // With each variable as a blank to fill in, the user can add what we must leave out.
  const toAdd = entry ?? entryFor(withBlanks(server), mcp, path !== undefined, { ...draft, log: createLog() }, job);
  const variables = [...new Set(variablesOf(server).map(({ name }) => name))];
  const unpassed = variables.filter((name) => !JSON.stringify(entry ?? {}).includes(name));
  const fixes: Record<string, string | undefined> = {
    'server-left-out': toAdd && `Add the printed entry to ${where}, with your own value for ${listOf(variables)}.`,
    'variable-left-out':
      unpassed.length > 0
        ? `If you need it, write the value into the entry in ${where}. That is an edit, so an upgrade will then need --force.`
        : `Set it in the environment that starts ${host.name}.`,
  };
  for (const found of draft.log.diagnostics)
    job.aboutSource.push({ ...found, fix: fixes[found.code] ?? found.fix, targets: [host.id] });
  if (!toAdd) return;
  if (usesFolder(server, 'root') || usesFolder(server, 'data')) job.needFiles.add(host.id);

  if (!entry || !path || mcp.format === 'yaml') {
    job.manual.push({ host: host.id, server: server.name, where, text: entryText(mcp, server.name, toAdd) });
    return;
  }
  const required = project.settings.filter(({ name, required }) => required && variables.includes(name));
  const [program, ...rest] = server.transport === 'stdio' ? server.command : [];
  want(job, {
    part: 'server',
    name: server.name,
    path,
    entry: { format: mcp.format, key },
    hosts: [host.id],
    value: entry,
    program: typeof program === 'string' && rest.length === 0 ? program : undefined,
    variables: required.length > 0 ? required.map(({ name }) => name) : undefined,
  });
  checkReadable(path, host, job);
  if (scope.kind === 'project' && JSON.stringify(entry).includes(`${scope.root}/`)) {
    machineLog(job, [host]).warning('machine-path', {
      message: `The entry for \`${server.name}\` in ${where} holds the full path of this project, since ${host.name} has no way to name that folder.`,
      fix: 'Keep that file out of git, and let each person run the install.',
    });
  }
}

/** The file that the host reads the entry from: one that is in use already, or else its usual one. */
function configFor(key: string[], mcp: McpFile, job: Job): string | undefined {
  const { machine, kind } = job.scope;
  const paths = placesOf(mcp[kind], job.scope);
  if (paths.length < 2) return paths[0];
  const planned = wantedOf(job, 'server').map(({ path }) => path);
  const used = paths.filter((path) => planned.includes(path) || machine.kindOf(path));
  const hasEntry = (path: string) => configEntry('json', path, key).get(readText(path, machine) ?? '') !== undefined;
  return (mcp.firstOnly ? undefined : used.find(hasEntry)) ?? used[0] ?? paths[0];
}

/** `isWritten` is false for an entry that is only printed, which may go anywhere and so needs full paths. */
function entryFor(server: Server, { style }: McpFile, isWritten: boolean, draft: Draft, job: Job): Data | undefined {
  const { kind, root: project, machine } = job.scope;
  let fitted = style.passesEnv ? withoutPassedOn(server)[0] : server;
  if (fitted.transport === 'stdio' && fitted.cwd && !style.takesCwd) {
    noteWorkingFolder(server, 'a folder of its own choice, whatever `cwd` says', draft);
    fitted = { ...fitted, cwd: undefined };
  }
  let root = bundleFolder(job.scope, job.project.manifest.name);
  if (kind === 'project' && isWritten && style.workspace) {
    const [base, inside = '', ...more] = (fitted.transport === 'stdio' && fitted.cwd) || [];
    const fromProject = `${style.workspace}/${below(project, root)}`;
    const isInBundle = typeof base === 'object' && base.kind === 'root' && typeof inside === 'string' && !more.length;
    if (base === undefined || (typeof base === 'object' && base.kind === 'workspace' && !inside)) root = fromProject;
    else if (isInBundle && fitted.transport === 'stdio') {
      // The other paths are then read from the working folder.
      fitted = { ...fitted, cwd: [fromProject + inside] };
      root = relativeFrom(resolveFrom('', inside) ?? '', '') || '.';
    }
  }
  // A project's entry may be committed, and must then work on every system.
  if (kind === 'user' && machine.platform === 'win32' && style.needsCmd) fitted = throughCmd(fitted);
  const workspace = style.workspace ?? (kind === 'project' ? project : undefined);
  const entry = style.entry(fitted, draft, { root, data: `${root}/${dataFolder}`, workspace });
  return entry && JSON.parse(JSON.stringify(entry));
}

function throughCmd(server: Server): Server {
  if (server.transport !== 'stdio' || !/^(npx|npm|pnpm|pnpx|yarn)$/.test(server.command.join())) return server;
  return { ...server, command: ['cmd'], args: [['/c'], server.command, ...server.args] };
}

function withBlanks(server: Server): Server {
  const fill = (value: Value): Value =>
    value.map((part) => (isVariable(part) ? part.fallback || `<${part.name}>` : part));
  if (server.transport !== 'stdio')
    return { ...server, url: fill(server.url), headers: mapValues(server.headers, fill) };
  const { command, args, env, cwd } = server;
  return { ...server, command: fill(command), args: args.map(fill), env: mapValues(env, fill), cwd: cwd && fill(cwd) };
}

function entryText({ format, table }: McpFile, name: string, entry: Data): string {
  if (format === 'yaml') return writeYaml({ [table]: { [name]: entry } });
  return configEntry(format, '', [table, name]).set('', entry, []);
}

function checkReadable(path: string, host: Host, job: Job): void {
  const tolerates = host.mcp?.tolerates;
  const text = (tolerates && readText(path, job.scope.machine)) || '';
  const offset = firstLiberty(text, tolerates === 'comments');
  if (offset === undefined) return;
  machineLog(job, [host]).warning('config-unreadable', {
    message: `${host.name} refuses this file, because it takes no ${tolerates === 'comments' ? '' : 'comment or '}trailing comma.`,
    fix: 'Remove it; until then the host loads no server from here.',
    at: positionIn(text, offset, startOf(path)),
    sensitive: true,
  });
}
