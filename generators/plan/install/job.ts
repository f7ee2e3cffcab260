import type { Host } from '../../hosts/install/host.js';
import { bundleFolder, type Scope } from '../../hosts/install/places.js';
import type { ManualEntry } from '../../model/api/install.js';
import { createLog, type Diagnostic, type Log } from '../../model/diagnostic.js';
import { below, inFolder, withFolders } from '../../model/paths.js';
import type { Project, Skill } from '../../model/project.js';
import type { Tree } from '../../model/tree.js';
import { startDraft } from '../../targets/shared/draft.js';
import type { Draft, Profile } from '../../targets/shared/profile.js';
import { type Item, idOf, type Receipt } from './receipt.js';

/** One thing that an install should leave in place: a tree of files, or the value of an entry. */
export interface Wanted extends Omit<Item, 'hashes' | 'unsettled' | 'displaced'> {
  files?: Tree;
  value?: unknown;
}

/** Works out where the parts of one bundle go, for some hosts in one scope. */
export interface Job {
  project: Project;
  scope: Scope;
  receipt: Receipt;
  hosts: Host[];
  /** Set for `all`: the hosts that may have skills outside its two folders. */
  ownFolderFor?: readonly string[];
  wanted: Map<string, Wanted>;
  manual: ManualEntry[];
  /** The hosts whose servers or skills need the bundle's loose files. */
  needFiles: Set<string>;
  /** Findings whose positions lie in the source, and those about this machine. */
  aboutSource: Diagnostic[];
  aboutMachine: Diagnostic[];
}

export function machineLog({ aboutMachine }: Job, hosts: readonly Host[]): Log {
  return createLog(
    hosts.map(({ id }) => id),
    aboutMachine,
  );
}

/** The first host to want a thing decides its content; the others share it. */
export function want({ wanted }: Job, item: Wanted): void {
  const known = wanted.get(idOf(item));
  wanted.set(idOf(item), known ? { ...known, hosts: [...new Set([...known.hosts, ...item.hosts])] } : item);
}

export function wantedOf({ wanted }: Job, part: Wanted['part'], host?: Host): Wanted[] {
  return [...wanted.values()].filter((item) => item.part === part && (!host || item.hosts.includes(host.id)));
}

/** Whether a file is there, and not only because an install made it. */
export function isUsersFile(path: string, { scope, receipt }: Job): boolean {
  return scope.machine.has('file', path) && !receipt.made.files.includes(path);
}

/** Emitters work with relative paths. These start at the project, or at the top of the disk. */
export function draftPath(path: string, { kind, root }: Scope): string {
  return kind === 'project' ? below(root, path) : path.replace(/^\//, '');
}

/**
 * Lets `work` emit for one place. The draft holds `skills` alone, translates even what the author wrote for that host,
 * and finds loose files in the bundle's stable copy.
 */
export function withDraft<T>(
  job: Job,
  place: { profile: Profile; folder: string; hostIds: readonly string[]; skills: readonly Skill[] },
  work: (draft: Draft) => T,
): T {
  const { project, scope } = job;
  const skills = place.skills.map((skill) => ({ ...skill, targets: undefined, nativeTo: [] }));
  const profile = { ...place.profile, skillsFolder: draftPath(place.folder, scope) };
  const draft = startDraft({ ...project, skills, native: {} }, profile);
  const loose = withFolders(['', ...project.files.keys()]);
  const root = draftPath(bundleFolder(scope, project.manifest.name), scope);
  const inSkills = draft.locate;
  draft.locate = (path) => {
    const located = inSkills(path);
    if (located !== undefined || !loose.has(path)) return located;
    for (const id of place.hostIds) job.needFiles.add(id);
    return inFolder(root, path);
  };
  const result = work(draft);
  for (const diagnostic of draft.log.diagnostics) job.aboutSource.push({ ...diagnostic, targets: [...place.hostIds] });
  return result;
}
