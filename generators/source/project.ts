import { type Diagnostic, hasErrors, type Log, startOf } from '../model/diagnostic.js';
import { below, inFolder, isWithin, resolveFrom, withFolders } from '../model/paths.js';
import type { Project, Skill } from '../model/project.js';
import { isBundled, valuesOf } from '../model/server.js';
import type { SourceFolder } from '../model/source-folder.js';
import { compareText } from '../model/tree.js';
import { readAgent } from './agents.js';
import { checkBundledFiles } from './bundled-files.js';
import { anchorServer, pathsBelowRoot } from './bundled-paths.js';
import { readCommands } from './commands.js';
import { type Context, renderedName } from './context.js';
import type { Declared } from './declared.js';
import { readForeignManifests } from './foreign-manifest.js';
import { hookPaths, readHooks } from './hooks.js';
import { readInstructions } from './instructions.js';
import { findLayout, type Layout, type SkillFiles } from './layout.js';
import { reportLeftOut } from './left-out.js';
import { readLooseFiles, setAsideNativeFiles } from './loose-files.js';
import { manifestFile, readManifest } from './manifest.js';
import { namedPaths } from './named-files.js';
import { createReader, type Reader } from './reader.js';
import { assignSkills, readOpenai, readSkill, withUniqueNames } from './skills.js';
import { checkPaths } from './support-files.js';
import { checkTemplates } from './template-names.js';

/** Skills as they were read, by folder. A watcher keeps it, and removes the entry of a skill that changed. */
export type SkillCache = Map<string, { skill: Skill; diagnostics: Diagnostic[]; named: string[] }>;

export interface ReadOptions {
  targets: readonly string[];
  cache?: SkillCache;
  onProgress?(status: string): void;
}

/** Reads all of a source. With errors in `log` the project is incomplete, and serves only to find more of them. */
export async function readProject(
  folder: SourceFolder,
  { targets, cache, onProgress }: ReadOptions,
  log: Log,
): Promise<Project> {
  const manifestBytes = folder.peek(manifestFile);
  const own = manifestBytes && readManifest(manifestBytes, targets, log);
  const reader = createReader(folder, folder.list(own?.exclude ?? []), log);
  const declared = own ?? readForeignManifests(reader, folder.name);
  const { origin } = declared;
  const { files: listed } = reader.listing;
  if (own && listed.has('GEMINI.md') && listed.has('gemini-extension.json') && !listed.has('instructions.md'))
    own.contextFiles = ['GEMINI.md'];
  for (const path of declared.contextFiles) declared.consumed.add(path);

  const hooks = readHooks(declared, reader);
  const servers = declared.servers.map((server) => anchorServer(server, listed));
  const layout = findLayout(reader.listing, declared, log);
  const usedPaths = [...servers.flatMap(valuesOf).flatMap(pathsBelowRoot), ...hooks.flatMap(hookPaths)];
  const named = [...declared.named, ...usedPaths.flatMap((path) => resolveFrom('', path) || [])];
  if (layout.heldBack.size > 0)
    reader.onRead = (path, bytes) => named.push(...namedPaths(path, bytes, layout.heldBack));
  const syntax =
    origin === 'gemini' ? 'gemini-skill' : ['hostpack', 'claude', 'folder'].includes(origin) ? 'claude' : 'portable';
  const context: Context = {
    reader,
    declared,
    targets,
    syntax,
    parseTemplate: await templateParser(layout, declared, reader, targets),
  };

  const readCached = (files: SkillFiles, index: number): Skill => {
    onProgress?.(`Reading skill ${index + 1} of ${layout.skills.length}`);
    const known = cache?.get(files.folder);
    if (known) {
      log.diagnostics.push(...known.diagnostics);
      named.push(...known.named);
      return known.skill;
    }
    const [logged, found] = [log.diagnostics.length, named.length];
    const skill = readSkill(files, context);
    cache?.set(files.folder, { skill, diagnostics: log.diagnostics.slice(logged), named: named.slice(found) });
    return skill;
  };
  const skills = assignSkills(layout.skills.map(readCached), context);
  for (const place of own?.skillFolders.filter((path) => path !== 'skills') ?? []) {
    if (layout.skills.some((found) => isWithin(place, found.folder))) continue;
    log.warning('skill-not-found', {
      message: `\`skills\` names ${place || '.'}, which holds no skill.`,
      fix: 'Correct the path, or remove it.',
      at: startOf(manifestFile),
    });
  }
  const commands = readCommands(layout.commands, skills, context);
  const agents = layout.agents.flatMap(
    (place) => reader.attempt(place.file, () => readAgent(place, layout.loose, context)) ?? [],
  );
  const instructions = reader.attempt(layout.instructions ?? '.', () => readInstructions(layout.instructions, context));
  const files = readLooseFiles(layout, named, context);

  const rootSkill = skills.find((skill) => skill.folder === '');
  if (rootSkill) {
    // A lone skill owns everything beside it, which servers and hooks may need at the root as well.
    skills[0] = { ...rootSkill, files: new Map(files), openai: readOpenai('', files, context) };
    if (!servers.some(isBundled) && hooks.length === 0) files.clear();
  }
  setAsideNativeFiles(files, declared);

  const project: Project = {
    manifest: declared.manifest,
    origin,
    skills: [...skills, ...commands].sort((a, b) => compareText(a.name, b.name)),
    agents: withUniqueNames(agents, 'agents', log),
    hooks,
    instructions,
    servers,
    settings: declared.settings,
    files,
    native: declared.native,
    paths: withFolders([
      ...[...skills, ...commands, ...agents].map(({ file }) => renderedName(file, context)),
      ...skills.flatMap((skill) => [...skill.files.keys()].map((path) => inFolder(skill.folder ?? '', path))),
      ...[files, ...Object.values(declared.native).map((native) => native.files)].flatMap((group) => [...group.keys()]),
    ]),
  };
  if (context.parseTemplate) checkTemplates(project, declared.serverNames, log);
  checkBundledFiles(project, layout, log);
  reportLeftOut(layout, declared, log);
  for (const native of Object.values(declared.native)) checkPaths(native.files, [], log);
  const parts = [
    project.skills,
    agents,
    hooks,
    servers,
    ...Object.values(declared.native).map((native) => native.only.filter(({ guarantee }) => guarantee)),
  ];
  if (parts.every((part) => part.length === 0) && !instructions && !hasErrors(log.diagnostics)) {
    log.error('no-source', {
      message: 'The source holds no skill, command, agent, hook, server or instructions.',
      fix: own
        ? `Add ${declared.skillFolders[0] ?? 'skills'}/<name>/SKILL.md.`
        : 'Name the folder of a plugin, or run `hostpack init` to start one.',
      at: own ? startOf(manifestFile) : undefined,
    });
  }
  return project;
}

/** Handlebars is loaded only for a source that has templates. */
async function templateParser(
  layout: Layout,
  declared: Declared,
  reader: Reader,
  targets: readonly string[],
): Promise<Context['parseTemplate']> {
  if (declared.origin !== 'hostpack' || ![...reader.listing.files].some((path) => path.endsWith('.md.hbs')))
    return undefined;
  const { createTemplateParser } = await import('../formats/template.js');
  const files = new Map(layout.partials.map((file) => [below('partials', file).replace(/\.md(\.hbs)?$/, ''), file]));
  const partial = (name: string) => {
    const file = files.get(name) ?? name;
    return { text: reader.text(file), at: startOf(file) };
  };
  return createTemplateParser(
    { variables: declared.manifest, targets, partialNames: [...files.keys()], partial },
    reader.log,
  );
}
