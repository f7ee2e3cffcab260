import { createLog } from '../../model/diagnostic.js';
import { below, folderOf, inFolder, withFolders } from '../../model/paths.js';
import { type Document, emptyNative, type Project, type Skill, shipsTo } from '../../model/project.js';
import type { Contents } from '../../model/target.js';
import type { Draft, Profile } from './profile.js';

export function emptyContents(): Contents {
  return { skills: [], commands: [], agents: [], servers: [], hookEvents: [], instructions: false };
}

export function skillFolder({ profile }: Draft, skill: Skill): string {
  return inFolder(profile.skillsFolder, skill.name);
}

/** Whether the target gets a translation of it, rather than nothing or the author's own file. */
export function isTranslated(document: Document, { id }: Profile): boolean {
  return shipsTo(document, id) && !document.nativeTo.includes(id);
}

function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

export function startDraft(project: Project, profile: Profile): Draft {
  const native = project.native[profile.id] ?? emptyNative();
  const isPlugin = profile.layout === 'plugin';
  const shippedName = ({ file }: Document) => file.replace(/\.md\.hbs$/, '.md');
  const owners = once(() => new Map(project.skills.map((skill) => [skill.folder ?? shippedName(skill), skill])));
  const agents = once(() => new Map(project.agents.map((agent) => [shippedName(agent), agent])));
  const names = once(
    () => new Set(project.skills.filter((skill) => shipsTo(skill, profile.id)).map(({ name }) => name)),
  );
  const rootPaths = once(() => withFolders(['', ...project.files.keys(), ...native.files.keys()]));

  function ownerOf(path: string): Skill | undefined {
    return owners().get(path) ?? (path === '' ? undefined : ownerOf(folderOf(path)));
  }

  function locate(path: string): string | undefined {
    if (!project.paths.has(path)) return undefined;
    if (isPlugin && native.files.has(path)) return path;
    const skill = ownerOf(path);
    if (skill && !(isPlugin && skill.folder === '' && project.files.has(path))) {
      if (!isTranslated(skill, profile) || profile.commandAlone?.(skill, draft)) return undefined;
      return inFolder(skillFolder(draft, skill), skill.folder === undefined ? 'SKILL.md' : below(skill.folder, path));
    }
    const agent = agents().get(path);
    if (agent) return isTranslated(agent, profile) ? profile.agentPath?.(agent.name) : undefined;
    if (isPlugin && rootPaths().has(path)) return path;
    return path === 'skills' && profile.layout !== 'apart' ? profile.skillsFolder : undefined;
  }

  const draft: Draft = {
    project,
    profile,
    native,
    log: createLog([profile.id]),
    tree: new Map(),
    contents: emptyContents(),
    locate,
    has: (skill) => names().has(skill),
  };
  return draft;
}
