import { writeFrontmatter } from '../../formats/frontmatter.js';
import { parametersOf } from '../../formats/references.js';
import { writeYaml } from '../../formats/yaml.js';
import { mergeData } from '../../model/data.js';
import { createLog, startOf } from '../../model/diagnostic.js';
import { folderOf, nameOf, resolveFrom } from '../../model/paths.js';
import { type Data, keyAt, remember, type Skill } from '../../model/project.js';
import { bytesFile, type FileData, textFile } from '../../model/tree.js';
import { emptyContents, isTranslated, skillFolder } from './draft.js';
import { acceptedFrontmatter, isUserOnly, ownFrontmatter, renderFrontmatter, reportKeyLeftOut } from './frontmatter.js';
import type { Draft } from './profile.js';
import { flattenFor, type Place, render, withPreface } from './render.js';
import { setupPage } from './setup-page.js';
import { shipFile } from './support-file.js';

/** The SKILL.md files made so far for each skill, so that targets that agree share one. */
const variants = new WeakMap<Skill, { file: FileData; bytes: Buffer; plainHead?: string }[]>();

/** Adds every skill. Servers come first, because a tool's name depends on whether its server ships. */
export function addSkills(draft: Draft): void {
  const { project, profile, contents } = draft;
  for (const skill of project.skills) {
    if (!isTranslated(skill, profile)) continue;
    const part = remember(project, skill, profile.id, () => {
      const own = {
        ...draft,
        log: createLog([profile.id]),
        tree: new Map(),
        contents: { ...emptyContents(), servers: contents.servers },
      };
      addSkill(skill, own);
      return own;
    });
    for (const [path, file] of part.tree) draft.tree.set(path, file);
    for (const diagnostic of part.log.diagnostics) draft.log.diagnostics.push(diagnostic);
    contents.skills.push(...part.contents.skills);
    contents.commands.push(...part.contents.commands);
  }
}

/** Where a skill's body stands when it is read from its own folder. */
export function skillPlace(skill: Skill, draft: Draft): Place {
  const folder = skillFolder(draft, skill);
  const frontmatter = ownFrontmatter(skill, draft);
  return {
    file: skill.file,
    output: `${folder}/SKILL.md`,
    skillFolder: folder,
    sourceFolder: skill.folder,
    dialect: draft.profile.dialect,
    parameters: parametersOf(skill.frontmatter),
    invokedBy: isUserOnly(frontmatter) ? 'user' : frontmatter['user-invocable'] === false ? 'model' : undefined,
  };
}

/** Whether the model needs more than the body: a support file, or something that the body points at. */
export function needsFiles(skill: Skill, draft: Draft): boolean {
  if ([...skill.files.keys()].some((path) => !/^(agents\/openai\.yaml|(licen[cs]e|notice)(\.\w+)?)$/i.test(path)))
    return true;
  const { references, links } = flattenFor(
    skill.body,
    { ...draft, log: createLog() },
    { parameters: parametersOf(skill.frontmatter) },
  );
  const leadsToFile = ({ path }: { path: string }) =>
    draft.project.paths.has(resolveFrom(folderOf(skill.file), path) || '\0');
  return references.some(({ kind }) => kind === 'skill-dir' || kind === 'plugin-root') || links.some(leadsToFile);
}

function addSkill(skill: Skill, draft: Draft): void {
  const { profile, project, tree, log } = draft;
  const place = skillPlace(skill, draft);
  const folder = skillFolder(draft, skill);
  const frontmatter = renderFrontmatter(skill, place, draft);
  if (String(frontmatter.description ?? '').trim() === '') {
    log.error('missing-description', {
      message: 'The `description` is empty for these targets.',
      fix: 'Give every target one.',
      at: keyAt(skill, 'description'),
    });
  }
  const isAlone = profile.commandAlone?.(skill, draft) ?? false;
  const accepted = acceptedFrontmatter(skill, frontmatter, draft);
  profile.eachSkill?.(skill, frontmatter, draft);

  const servers = new Set<string>();
  for (const [path, file] of skill.files) {
    if (isAlone && path === 'agents/openai.yaml') continue;
    const output = `${folder}/${path}`;
    const shipped = shipFile(file, { output, skillFolder: folder, sourceFolder: skill.folder }, draft);
    tree.set(output, shipped.data);
    for (const server of shipped.servers) servers.add(server);
    if (profile.nestedSkills && nameOf(path) === 'SKILL.md') {
      log.warning('nested-skill', {
        message: `This SKILL.md is a support file of \`${skill.name}\`, but ${profile.nestedSkills}.`,
        fix: 'Rename it, or move it to a folder of its own in skills/.',
        at: startOf(file.file),
      });
    }
  }
  if (isAlone) return;

  const body = render(skill.body, place, draft);
  const used = profile.setupPage
    ? project.servers.filter(({ name }) => servers.has(name) || body.servers.includes(name))
    : [];
  if (used.length > 0) {
    const page = skill.files.has('references/setup.md') ? 'references/mcp-server-setup.md' : 'references/setup.md';
    tree.set(`${folder}/${page}`, textFile(setupPage(used, project)));
    body.preface.push(`If the tools named below are missing, read [${page}](${page}).`);
  }
  const userOnly = isUserOnly(frontmatter) && keepFromModel(skill, accepted, draft);
  tree.set(place.output, sharedFile(skill, writeFrontmatter(accepted), withPreface(body)));
  const name = profile.loadedName?.(skill.name) ?? skill.name;
  draft.contents.skills.push({ name, description: String(frontmatter.description), userOnly, path: place.output });
}

/** Keeps a user-only skill from the model by whatever means the host has, and says whether it has any. */
function keepFromModel(skill: Skill, accepted: Data, draft: Draft): boolean {
  const { openaiPolicy } = draft.profile;
  if (openaiPolicy) {
    const merged = mergeData(skill.openai ?? {}, { policy: { allow_implicit_invocation: false } });
    draft.tree.set(`${skillFolder(draft, skill)}/agents/openai.yaml`, textFile(writeYaml(merged)));
  }
  if (isUserOnly(accepted) || openaiPolicy === 'enough') return true;
  if (skill.kind === 'skill') reportKeyLeftOut(skill, 'disable-model-invocation', true, draft);
  else {
    draft.log.warning('guarantee-lost', {
      message: 'The command ships as a skill in these targets, which the model may start by itself.',
      fix: 'If that is unsafe, list the other targets in `targets`.',
      at: startOf(skill.file),
    });
  }
  return false;
}

function sharedFile(skill: Skill, head: string, body: string): FileData {
  const known = variants.get(skill) ?? [];
  const [words] = skill.body.nodes;
  // Only a body that is the source's own string is kept for comparing, since that costs no memory.
  const plainHead = words?.kind === 'words' && words.text === body ? head : undefined;
  const plain = plainHead === undefined ? undefined : known.find((variant) => variant.plainHead === plainHead);
  if (plain) return plain.file;
  const bytes = Buffer.from(head + body);
  const file = known.find((variant) => variant.bytes.equals(bytes))?.file;
  if (file) return file;
  const variant = { file: bytesFile(bytes), bytes, plainHead };
  variants.set(skill, [...known, variant]);
  return variant.file;
}
