import { writeFrontmatter } from '../../formats/frontmatter.js';
import type { Host, Instructions } from '../../hosts/install/host.js';
import { neutralFolder, placeOf, placesOf, shown } from '../../hosts/install/places.js';
import { profiles } from '../../hosts/install/profiles.js';
import { startOf } from '../../model/diagnostic.js';
import { folderOf, nameOf } from '../../model/paths.js';
import type { Project } from '../../model/project.js';
import { textFile } from '../../model/tree.js';
import { listOf } from '../../model/wording.js';
import { geminiContext } from '../../targets/gemini.js';
import { render, withPreface } from '../../targets/shared/render.js';
import { draftPath, type Job, machineLog, want, wantedOf, withDraft } from './job.js';
import { isOwnFile } from './layout.js';
import { readText } from './on-disk.js';

interface Reader {
  host: Host;
  files: Instructions;
}

/** Stands for the start of a draft's paths while the text is rendered. */
const top = '\0top';

export function placeInstructions(job: Job): void {
  const { project, scope } = job;
  if (!project.instructions) return;
  const places = (templates?: string[]) => placesOf(templates, scope, project.manifest.name);
  const isFile = (path: string) => scope.machine.has('file', path);
  const readers = job.hosts.flatMap((host): Reader[] => {
    const files = host.instructions[scope.kind];
    if (files) return [{ host, files }];
    machineLog(job, [host]).warning('not-reached', {
      message: `${host.name} has no known file for a ${scope.kind}'s instructions, so it does not get them.`,
      fix: `Paste ${project.instructions?.file} into its settings${host.instructions.project ? ', or install with --project' : ''}.`,
    });
    return [];
  });

  const byPath = new Map<string, Reader[]>();
  const alsoRead = ({ also, unless }: Instructions) =>
    places(unless).some(isFile) ? [] : places(also).filter((path) => byPath.has(path));
  for (const reader of [
    ...readers.filter(({ files }) => !files.reuses),
    ...readers.filter(({ files }) => files.reuses),
  ]) {
    const { files } = reader;
    const reused = files.reuses ? alsoRead(files)[0] : undefined;
    const path = reused ?? places(files.before).find(isFile) ?? placeOf(files.path, scope, project.manifest.name);
    byPath.set(path, [...(byPath.get(path) ?? []), reader]);
  }
  for (const [path, sharers] of byPath) addInstructions(project.instructions, path, sharers, job);

  for (const { host, files } of readers) {
    const seen = new Set([...wantedOf(job, 'instructions', host).map(({ path }) => path), ...alsoRead(files)]);
    if (seen.size < 2) continue;
    machineLog(job, [host]).warning('seen-twice', {
      message: `${host.name} reads the instructions more than once, from ${listOf([...seen].map((path) => shown(path, scope)))}.`,
      fix: 'Nothing, unless they are long: each file is the only one that some host reads.',
    });
  }
}

function addInstructions(
  { file, body }: NonNullable<Project['instructions']>,
  path: string,
  readers: Reader[],
  job: Job,
): void {
  const { project, scope } = job;
  const [{ host, files }, ...others] = readers as [Reader, ...Reader[]];
  const { name, description } = project.manifest;
  const hosts = readers.map((reader) => reader.host.id);
  const isHostsOwn = others.length === 0 && nameOf(path) !== 'AGENTS.md';
  const profile = isHostsOwn ? (host.profile ?? { ...profiles.neutral, id: host.targets[0] ?? '' }) : profiles.neutral;
  const [skill] = wantedOf(job, 'skill', host);
  const folder = skill ? folderOf(skill.path) : neutralFolder(scope);
  const text = withDraft(job, { profile, folder, hostIds: hosts, skills: project.skills }, (draft) => {
    draft.contents.servers = wantedOf(job, 'server', host).map((server) => server.name);
    // No host has a variable for this, so a bundled file is named by its path from the project, or by its full one.
    const place = { file, output: draftPath(path, scope), dialect: { pluginRoot: top } };
    const prefix = scope.kind === 'user' && scope.root.startsWith('/') ? '/' : '';
    return withPreface(render(body, place, draft)).replaceAll(`${top}/`, prefix);
  });
  if (text.trim() === '') return;
  const common = { part: 'instructions' as const, name, path, hosts };
  if (isOwnFile(files)) {
    const head = files.frontmatter ? `${writeFrontmatter(files.frontmatter(description))}\n` : '';
    want(job, { ...common, files: new Map([['', textFile(head + text)]]) });
    return;
  }
  const value = (hosts.includes('gemini') ? geminiContext(text) : text).replace(/^\n+/, '').trimEnd();
  want(job, { ...common, entry: { format: 'markdown', key: [name] }, value });

  const [above = ''] = (readText(path, scope.machine) ?? '').split(`<!-- ${name}:begin -->`);
  for (const reader of readers) {
    const { limit = Infinity } = reader.files;
    if (Buffer.byteLength(above + value) <= limit) continue;
    machineLog(job, [reader.host]).warning('not-reached', {
      message: `${reader.host.name} reads only the first ${limit / 1024} KiB of this file, and the instructions end beyond that.`,
      fix: 'Move the block to the top of the file, where upgrades will keep it.',
      at: startOf(path),
      sensitive: true,
    });
  }
}
