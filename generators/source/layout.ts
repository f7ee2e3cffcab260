import { gitignorePatterns } from '../formats/patterns.js';
import { type Log, Refusal, startOf } from '../model/diagnostic.js';
import { limits } from '../model/limits.js';
import { folderOf, isWithin, nameOf } from '../model/paths.js';
import type { Listing } from '../model/source-folder.js';
import type { Declared } from './declared.js';
import { isHostManifest } from './host-files.js';
import { manifestFile } from './manifest.js';

export interface SkillFiles {
  folder: string;
  file: string;
  support: string[];
}

/** What each file of a source is. */
export interface Layout {
  skills: SkillFiles[];
  /** With the folder that each one's name is counted from. */
  commands: { file: string; base: string }[];
  agents: { file: string; base: string }[];
  partials: string[];
  instructions?: string;
  loose: string[];
  /** Tracked files at a repository's root that ship only if something names them. */
  heldBack: Set<string>;
  /** The other files that do not ship, with the reason. */
  leftOut: Map<string, string>;
}

const projectFiles =
  /^(\.[^/]+|docs|tests?)\/|^(CLAUDE\.md|AGENTS\.md|package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|[^/]+\.lockb?)$/;
/** An author's own set-up for editors and hosts, which often holds keys, in a repository or not. */
const toolSettings =
  /^\.(vscode|idea|cursor|claude|codex|gemini|copilot|opencode|kimi-code|zed|roo|amp|junie|devin|hostpack)\//;
const untracked = 'git does not track it';

export function findLayout(listing: Listing, declared: Declared, log: Log): Layout {
  const { origin } = declared;
  const templates = origin === 'hostpack';
  const markdown = templates ? /\.md(\.hbs)?$/ : /\.md$/;
  const skillFolders = [...declared.skillFolders, ...Object.values(declared.ownSkillFolders).flat()];
  const skills = findSkills(listing.files, { ...declared, skillFolders }, log);
  const layout: Layout = {
    skills: [...skills.values()],
    commands: [],
    agents: [],
    partials: [],
    loose: [],
    heldBack: new Set(),
    leftOut: new Map(listing.leftOut),
  };
  const rootSkill = skills.get('');
  const included = gitignorePatterns(declared.include);
  const componentFolders = [
    ...declared.skillFolders,
    ...declared.commandPaths,
    ...declared.agentPaths,
    'hooks',
    'partials',
  ].filter(Boolean);
  const ownerOf = (path: string) => {
    for (let folder = folderOf(path); folder; folder = folderOf(folder))
      if (skills.has(folder)) return skills.get(folder);
    return undefined;
  };
  // As loose files these would land where hosts load skills from.
  const unlisted = [...listing.files].flatMap((path) =>
    /^skills\/.+\/SKILL\.md$/.test(path) && !ownerOf(path) && !rootSkill ? folderOf(path) : [],
  );
  const mayShip = (path: string) =>
    listing.isTracked === undefined ||
    ownerOf(path) !== undefined ||
    componentFolders.some((folder) => isWithin(folder, path)) ||
    listing.isTracked(path);

  for (const path of listing.files) {
    const linkTarget = listing.linked.get(path);
    if (linkTarget !== undefined && !mayShip(linkTarget)) {
      layout.leftOut.set(path, `it links to something that never ships: ${untracked}`);
      continue;
    }
    const owner = ownerOf(path);
    if (owner) {
      if (path !== owner.file) owner.support.push(path);
      continue;
    }
    if (path === rootSkill?.file || path === manifestFile || declared.consumed.has(path)) continue;
    const isDocument = markdown.test(path) && !/^readme\.md/i.test(nameOf(path));
    const baseIn = (places: string[]) =>
      places.filter((place) => isWithin(place, path)).map((place) => (place === path ? folderOf(path) : place))[0];
    const commandBase = isDocument || /^commands\/.*\.toml$/.test(path) ? baseIn(declared.commandPaths) : undefined;
    const agentBase = isDocument ? baseIn(declared.agentPaths) : undefined;
    if (commandBase !== undefined) layout.commands.push({ file: path, base: commandBase });
    else if (agentBase !== undefined) layout.agents.push({ file: path, base: agentBase });
    else if (templates && isWithin('partials', path) && markdown.test(path)) layout.partials.push(path);
    else if (templates && /^instructions\.md(\.hbs)?$/.test(path) && !layout.instructions) layout.instructions = path;
    else if (isHostManifest(path)) layout.leftOut.set(path, "it is a host's own manifest");
    // In a committed output folder or on a published branch, these would act on our files.
    else if (/^\.git(ignore|attributes|modules)$/.test(path)) layout.leftOut.set(path, 'it is a tool’s own');
    else if (declared.manifest.installFromRoot && isWithin('.agents/skills', path))
      layout.leftOut.set(path, 'hostpack wrote it');
    else if (!mayShip(path) && !(linkTarget !== undefined && isLinkTracked(path, listing)))
      layout.leftOut.set(path, untracked);
    else if (origin === 'folder' && !rootSkill && !listing.faults.has(path))
      layout.leftOut.set(path, 'a folder with no manifest gives its skills alone');
    else if (unlisted.some((folder) => isWithin(folder, path)))
      layout.leftOut.set(path, 'its skill is outside the folders that are searched');
    else if ((listing.isTracked ? projectFiles : toolSettings).test(path) && !included.ignores(path))
      layout.heldBack.add(path);
    else layout.loose.push(path);
  }
  return layout;
}

/** git tracks a linked folder as one entry. */
function isLinkTracked(path: string, listing: Listing): boolean {
  return path !== '' && (listing.isTracked?.(path) || isLinkTracked(folderOf(path), listing));
}

function findSkills(files: ReadonlySet<string>, { origin, skillFolders }: Declared, log: Log): Map<string, SkillFiles> {
  const isSkillFile = origin === 'hostpack' ? /(^|\/)SKILL\.md(\.hbs)?$/ : /(^|\/)SKILL\.md$/;
  const nearMisses = [...files].filter((path) => /(^|\/)skills?\.(md|markdown)(\.\w+)?$/i.test(path));
  const candidates = nearMisses.filter((path) => isSkillFile.test(path));
  const inside = (folders: string[]) =>
    candidates.filter((path) => folderOf(path) && folders.some((folder) => isWithin(folder, path)));
  const searches = [() => inside(skillFolders), () => candidates.filter((path) => !folderOf(path))];
  if (origin === 'folder') {
    searches.push(
      () => candidates.filter((path) => !/^(\.|(docs|tests?)\/)/.test(path)),
      ...['.agents/skills', '.claude/skills', '.github/skills', ''].map((folder) => () => inside([folder])),
    );
  }
  const found = searches.reduce<string[]>((earlier, search) => (earlier.length > 0 ? earlier : search()), []);

  const folders = new Set(found.map(folderOf));
  const isNested = (folder: string): boolean =>
    folder !== '' && (folders.has(folderOf(folder)) || isNested(folderOf(folder)));
  const skills = new Map<string, SkillFiles>();
  for (const file of found) {
    const folder = folderOf(file);
    // A SKILL.md.hbs beside a SKILL.md is left to be a support file, where its clash is reported.
    if (!isNested(folder) && !skills.has(folder)) skills.set(folder, { folder, file, support: [] });
  }
  if (skills.size > limits.skills) {
    throw new Refusal('limit-exceeded', {
      message: 'The source holds more than the limit of 20,000 skills.',
      fix: 'Split it into several bundles.',
    });
  }
  for (const path of nearMisses) {
    const folder = folderOf(path);
    const wouldBeSkill =
      folder === ''
        ? isSkillFile.test(path) || skills.size === 0
        : origin === 'folder' || skillFolders.some((place) => isWithin(place, path));
    if (!wouldBeSkill || skills.has(folder) || isNested(folder) || /^(\.|(docs|tests?)\/)/.test(path)) continue;
    if (/skills\.md/i.test(path) && [...skills.keys()].some((other) => isWithin(folder, other))) continue;
    const [message, fix] = isSkillFile.test(path)
      ? [
          'This SKILL.md is outside the folders that are searched, so it is not built as a skill.',
          `Move it to a folder of its own in ${skillFolders[0]}/.`,
        ]
      : path.endsWith('SKILL.md.hbs')
        ? ['A source with no hostpack.toml has no templates, so this is not built as a skill.', 'Run `hostpack init`.']
        : [
            `Hosts find a skill only by the name SKILL.md, so ${nameOf(path)} is not built as one.`,
            'Rename it to SKILL.md.',
          ];
    log.warning('skill-not-found', { message, fix, at: startOf(path) });
  }
  return skills;
}
