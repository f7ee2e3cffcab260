import { tomlString, tomlText } from '../../formats/toml.js';
import type { Host } from '../../hosts/install/host.js';
import { neutralFolder, placeOf, shown, skillFolders } from '../../hosts/install/places.js';
import { neutralWithClaude, profiles } from '../../hosts/install/profiles.js';
import { allHosts, claude } from '../../hosts/install/rows.js';
import { createLog, startOf } from '../../model/diagnostic.js';
import { below } from '../../model/paths.js';
import { type Skill, shipsTo } from '../../model/project.js';
import { type FileData, textFile } from '../../model/tree.js';
import { geminiCommandDialect, geminiToolName } from '../../targets/gemini.js';
import { startDraft } from '../../targets/shared/draft.js';
import { isUserOnly, ownFrontmatter, renderFrontmatter } from '../../targets/shared/frontmatter.js';
import type { Profile } from '../../targets/shared/profile.js';
import { render, withPreface } from '../../targets/shared/render.js';
import { addSkills, needsFiles, skillPlace } from '../../targets/shared/skills.js';
import { type Job, machineLog, want, wantedOf, withDraft } from './job.js';

/** The hosts that each folder serves. */
type Cover = Map<string, Host[]>;

const commandProfile: Profile = {
  ...profiles.neutral,
  id: 'gemini',
  host: 'Gemini CLI',
  dialect: geminiCommandDialect,
  invoke: (skill) => `/${skill}`,
  tool: geminiToolName,
};

export function placeSkills(job: Job): void {
  const { project, scope } = job;
  const reads = new Map(job.hosts.map((host) => [host, skillFolders(host, scope)]));
  const fixed = {
    [placeOf(claude.skills[scope.kind]?.[0] ?? '', scope)]: 'claude',
    [neutralFolder(scope)]: 'universal',
  };
  const folders = new Map<string, Map<Skill, Host[]>>();
  const commands = new Map<Host, Skill[]>();
  const unreached = new Set<Host>();
  const gemini = startDraft(project, commandProfile);

  for (const skill of project.skills) {
    const readers = job.hosts.filter((host) => {
      if (skill.targets && !host.targets.some((target) => shipsTo(skill, target))) return false;
      if (host.ignoresUserOnly && isUserOnly(skill.frontmatter))
        reportOpenToModel(skill, host, 'it has no way to hide one', job);
      if (!host.commands || !isUserOnly(ownFrontmatter(skill, gemini))) return true;
      if (needsFiles(skill, gemini)) {
        reportOpenToModel(skill, host, 'a command could not reach its files', job);
        return true;
      }
      commands.get(host)?.push(skill) ?? commands.set(host, [skill]);
      return false;
    });
    const always = job.ownFolderFor ? Object.keys(fixed).filter((folder) => shipsTo(skill, fixed[folder] ?? '')) : [];
    const cover = fewestFolders(readers, reads, always, job);
    for (const [folder, hosts] of cover) folders.set(folder, (folders.get(folder) ?? new Map()).set(skill, hosts));
    for (const host of readers) if (![...cover.values()].flat().includes(host)) unreached.add(host);
  }

  for (const [folder, skills] of folders) addFolder(folder, skills, job);
  for (const [host, skills] of commands) {
    const isSeen = (skill: Skill) => reads.get(host)?.some((folder) => folders.get(folder)?.has(skill)) ?? false;
    addCommands(host, skills, isSeen, job);
  }
  for (const host of unreached) {
    const [own] = reads.get(host) ?? [];
    machineLog(job, [host]).warning('not-reached', {
      message: own
        ? `${host.name} reads neither of the two folders that \`all\` puts skills in.`
        : `${host.name} reads no skills from the disk.`,
      fix: own
        ? `Name it too, with --target all,${host.id}, and they go to ${shown(own, scope)} as well.`
        : 'Upload the zips that `hostpack pack` makes for the `claude-ai` target.',
    });
  }
}

/** A host gets its own folder, unless another that is needed anyway, or the neutral one, serves more. */
function fewestFolders(readers: Host[], reads: Map<Host, string[]>, always: string[], job: Job): Cover {
  const neutral = neutralFolder(job.scope);
  const foldersOf = (host: Host) => reads.get(host) ?? [];
  const mayHaveOwn = (host: Host) => host.commands !== undefined || (job.ownFolderFor?.includes(host.id) ?? true);
  const free = readers.filter((host) => mayHaveOwn(host) && foldersOf(host).length > 0);
  const chosen = new Set(always);
  const isServed = (host: Host) => foldersOf(host).some((folder) => chosen.has(folder));
  const giveOwn = (host: Host) => isServed(host) || chosen.add(foldersOf(host)[0] ?? '');
  for (const host of free.filter((each) => !foldersOf(each).includes(neutral))) giveOwn(host);
  if (free.filter((host) => !isServed(host)).length > 1) chosen.add(neutral);
  for (const host of free) giveOwn(host);

  const cover: Cover = new Map([...chosen].map((folder) => [folder, []]));
  for (const host of readers) cover.get(foldersOf(host).find((folder) => chosen.has(folder)) ?? '')?.push(host);
  return cover;
}

function profileFor(folder: string, hosts: Host[], { project, scope }: Job): Profile {
  const isNeutral = folder === neutralFolder(scope);
  const isClaudes = folder === skillFolders(claude, scope)[0];
  const [only = isClaudes ? claude : undefined, ...others] = hosts;
  if (!isNeutral && only?.profile && others.length === 0 && folder === skillFolders(only, scope)[0])
    return only.profile;
  const neutral = isClaudes ? neutralWithClaude(project) : profiles.neutral;
  return {
    ...neutral,
    setupPage: hosts.some(({ mcp }) => !mcp),
    eachSkill(skill, frontmatter, draft) {
      const profiles = new Set([draft.profile, ...hosts.flatMap(({ profile }) => profile ?? [])]);
      for (const profile of profiles)
        (profile === draft.profile ? neutral : profile).eachSkill?.(skill, frontmatter, { ...draft, profile });
    },
  };
}

function addFolder(folder: string, skills: Map<Skill, Host[]>, job: Job): void {
  const hosts = [...new Set([...skills.values()].flat())];
  const ids = (some: Host[]) => (some.length > 0 ? some.map(({ id }) => id) : [allHosts]);
  const place = { profile: profileFor(folder, hosts, job), folder, hostIds: ids(hosts), skills: [...skills.keys()] };
  withDraft(job, place, (draft) => {
    draft.contents.servers = wantedOf(job, 'server', hosts[0]).map(({ name }) => name);
    addSkills(draft);
    const trees = new Map([...skills.keys()].map(({ name }) => [name, new Map<string, FileData>()]));
    for (const [path, file] of draft.tree) {
      const [name = '', ...inside] = below(draft.profile.skillsFolder, path).split('/');
      trees.get(name)?.set(inside.join('/'), file);
    }
    for (const [{ name }, readers] of skills)
      want(job, { part: 'skill', name, path: `${folder}/${name}`, hosts: ids(readers), files: trees.get(name) });
  });
}

/** `isSeen` says that another host needs the skill in a folder that this one reads too. */
function addCommands(host: Host, skills: Skill[], isSeen: (skill: Skill) => boolean, job: Job): void {
  const { scope } = job;
  const folder = placeOf(host.commands?.[scope.kind] ?? '', scope);
  const hosts = [host.id];
  withDraft(job, { profile: commandProfile, folder, hostIds: hosts, skills }, (draft) => {
    draft.contents.servers = wantedOf(job, 'server', host).map(({ name }) => name);
    for (const skill of skills) {
      const { name } = skill;
      const place = skillPlace(skill, draft);
      const description = String(renderFrontmatter(skill, place, draft).description);
      const body = withPreface(render(skill.body, place, draft)).replace(/^\n+/, '');
      const prompt = body.trim() ? body : (geminiCommandDialect.protect?.(`${description}\n`, '') ?? '');
      const file = textFile(`description = ${tomlString(description)}\nprompt = ${tomlText(prompt)}\n`);
      want(job, { part: 'command', name, path: `${folder}/${name}.toml`, hosts, files: new Map([['', file]]) });
      if (!isSeen(skill)) continue;
      const entry = { format: 'json-list' as const, key: [...(host.commands?.hide ?? []), name] };
      const path = placeOf(host.mcp?.[scope.kind]?.[0] ?? '', scope);
      want(job, { part: 'setting', name, path, entry, hosts, value: name });
    }
  });
}

function reportOpenToModel(skill: Skill, host: Host, reason: string, job: Job): void {
  createLog([host.id], job.aboutSource).warning('guarantee-lost', {
    message: `${host.name} lets the model start this user-only skill, because ${reason}.`,
    fix: `If that is unsafe, uninstall the bundle for \`${host.id}\`.`,
    at: startOf(skill.file),
  });
}
