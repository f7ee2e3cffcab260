import type { Host } from '../../hosts/install/host.js';
import { bundleFolder, placeOf, placesOf, shown, skillFolders } from '../../hosts/install/places.js';
import { hosts as everyHost } from '../../hosts/install/rows.js';
import { createLog, startOf } from '../../model/diagnostic.js';
import { folderOf, isWithin } from '../../model/paths.js';
import { valuesOf } from '../../model/server.js';
import { textFile } from '../../model/tree.js';
import { count, listOf } from '../../model/wording.js';
import { pathsBelowRoot } from '../../source/bundled-paths.js';
import { addLooseFiles } from '../../targets/shared/plugin.js';
import { followPath } from '../../targets/shared/relink.js';
import { addSkills } from '../../targets/shared/skills.js';
import { isUsersFile, type Job, machineLog, want, wantedOf } from './job.js';
import { placeInstructions } from './place-instructions.js';
import { dataFolder, placeServers, pluginDraft, usesFolder } from './place-servers.js';
import { placeSkills } from './place-skills.js';

/** Fills in what the job wants. Servers come first, because a tool's name depends on whether its server is there. */
export function placeBundle(job: Job): void {
  placeServers(job);
  placeSkills(job);
  placeInstructions(job);
  if (job.needFiles.size > 0) placeLooseFiles(job);
  reportPluginParts(job);
  for (const host of job.hosts) reportSeenTwice(host, job);
  for (const host of everyHost) reportHiddenFiles(host, job);
}

const isScript = (path: string) => /\.[jt]s$/.test(path);

function placeLooseFiles(job: Job): void {
  const { project, scope } = job;
  const draft = pluginDraft(project);
  const named = project.servers.flatMap(valuesOf).flatMap(pathsBelowRoot);
  if (named.some((path) => isWithin('/skills', followPath(path, draft)))) addSkills(draft);
  addLooseFiles(draft);
  // A source that is installed into itself has our files, and the user's configs, among its own.
  const placed = new Set([...job.wanted.values()].map(({ path }) => path));
  for (const [path, file] of draft.tree)
    if ('copyOf' in file && placed.has(scope.machine.resolve(file.copyOf))) draft.tree.delete(path);
  if (project.servers.some((server) => usesFolder(server, 'data')))
    draft.tree.set(`${dataFolder}/.gitignore`, textFile('*\n!.gitignore\n'));
  // Node would otherwise take the module type of a bundled script from the project's own package.json.
  if (scope.kind === 'project' && !draft.tree.has('package.json') && [...draft.tree.keys()].some(isScript))
    draft.tree.set('package.json', textFile('{}\n'));
  const { name } = project.manifest;
  if (draft.tree.size > 0)
    want(job, { part: 'files', name, path: bundleFolder(scope, name), hosts: [...job.needFiles], files: draft.tree });
}

function reportPluginParts({ project: { agents, hooks, native, manifest }, aboutSource }: Job): void {
  const parts = [
    ...(agents.length > 0 ? [count(agents.length, 'agent')] : []),
    ...(hooks.length > 0 ? [count(hooks.length, 'hook')] : []),
    ...Object.values(native).flatMap(({ only }) => only.flatMap(({ what, guarantee }) => (guarantee ? what : []))),
  ];
  if (parts.length === 0) return;
  createLog([], aboutSource).warning('needs-plugin', {
    message: `A direct install leaves out ${listOf(parts)}. Agents and hooks need the host's plugin bundle.`,
    fix: "To get them, run `hostpack build` and follow the INSTALL.md in that host's bundle instead.",
    at: agents[0] ? startOf(agents[0].file) : (hooks[0]?.at ?? manifest.at),
  });
}

function reportSeenTwice(host: Host, job: Job): void {
  const { scope } = job;
  const placed = new Set(wantedOf(job, 'skill').map(({ path }) => path));
  const leaving = new Set(
    job.receipt.bundles.find(({ name }) => name === job.project.manifest.name)?.items.map(({ path }) => path),
  );
  const isOthers = (path: string, file = path) =>
    !leaving.has(path) && scope.machine.has('file', file) && !placed.has(scope.machine.resolve(path));
  const folders = skillFolders(host, scope);
  const commands = host.commands && placeOf(host.commands[scope.kind], scope);
  const groups = new Map<string, string[]>();
  for (const { name } of wantedOf(job, 'skill', host)) {
    const copies = folders
      .map((folder) => `${folder}/${name}`)
      .filter((path) => placed.has(path) || isOthers(path, `${path}/SKILL.md`));
    if (commands && isOthers(`${commands}/${name}.toml`)) copies.push(`${commands}/${name}`);
    const where = listOf(copies.map((path) => shown(folderOf(path), scope)));
    if (copies.length > 1) groups.get(where)?.push(name) ?? groups.set(where, [name]);
  }
  for (const [where, names] of groups) {
    machineLog(job, [host]).warning('seen-twice', {
      message: `${host.name} sees ${names.length === 1 ? `the skill \`${names[0]}\`` : count(names.length, 'skill')} twice, in ${where}.`,
      fix: 'Nothing if other hosts need both places; otherwise remove the copy that you do not want.',
    });
  }
}

/** Some hosts read only the first file of a list that exists. This concerns them whether they were asked for or not. */
function reportHiddenFiles(host: Host, job: Job): void {
  const { scope } = job;
  const files = host.instructions[scope.kind];
  const lists = [
    files && [...(files.before ?? []), files.path, ...(files.after ?? [])],
    host.mcp?.firstOnly ? host.mcp[scope.kind] : undefined,
  ];
  const written = new Set([...job.wanted.values()].flatMap(({ path, entry }) => (entry ? path : [])));
  for (const paths of lists.map((list) => placesOf(list, scope, job.project.manifest.name))) {
    const read = paths.find((path) => scope.machine.has('file', path));
    if (read === undefined || !isUsersFile(read, job)) continue;
    const created = paths.slice(0, paths.indexOf(read)).find((path) => written.has(path));
    if (created === undefined) continue;
    machineLog(job, [host]).warning('file-hidden', {
      message: `Creating ${shown(created, scope)} makes ${host.name} stop reading your ${shown(read, scope)}.`,
      fix: `If you use ${host.name}, copy what it should still read into ${shown(created, scope)}.`,
    });
  }
}
