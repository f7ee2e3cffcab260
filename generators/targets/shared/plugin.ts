import { mergeData } from '../../model/data.js';
import { startOf } from '../../model/diagnostic.js';
import { foldPath, withFolders } from '../../model/paths.js';
import type { Data, Project, SupportFile } from '../../model/project.js';
import type { Origin, Target } from '../../model/target.js';
import { type FileData, jsonFile, textFile } from '../../model/tree.js';
import type { Draft } from './profile.js';
import { githubPath } from './routes.js';
import { followRootPaths, shipFile } from './support-file.js';

/** The fields that nearly every manifest has, under the same names. */
export function sharedFields({ manifest }: Project) {
  const { name, version, description, homepage, repository, license, keywords } = manifest;
  // Some hosts insist on an author.
  const author = manifest.author ?? { name: githubPath(repository)?.split('/')[0] ?? name };
  return { name, version, description, author, homepage, repository, license, keywords };
}

/** Writes the host's manifest, with what the author wrote for that host merged in. */
export function addManifest(path: string, manifest: Data, draft: Draft): void {
  draft.tree.set(path, jsonFile(mergeData(manifest, draft.native.manifest)));
}

export function addJson(path: string, value: Data | undefined, { tree }: Draft): void {
  if (value) tree.set(path, jsonFile(value));
}

export interface Marketplace {
  path: string;
  content(name: string, project: Project, source: string): Data;
}

/** The form of Claude Code, which Copilot takes too. */
export function pluginMarketplace(path: string): Marketplace {
  return {
    path,
    content(name, project, source) {
      const { description, author, name: plugin } = sharedFields(project);
      return {
        name,
        description,
        owner: { name: author.name, email: author.email },
        plugins: [{ name: plugin, source, description }],
      };
    },
  };
}

export const codexMarketplace: Marketplace = {
  path: '.agents/plugins/marketplace.json',
  content: (name, { manifest }, path) => ({
    name,
    plugins: [
      {
        name: manifest.name,
        source: { source: 'local', path },
        policy: { installation: 'AVAILABLE', authentication: 'ON_INSTALL' },
      },
    ],
  }),
};

export function addMarketplace({ path, content }: Marketplace, { marketplace }: Origin, draft: Draft): void {
  addJson(path, content(marketplace, draft.project, './'), draft);
}

/** The same marketplace at the repository's root, pointing at the committed bundle. */
export function rootMarketplace({ path, content }: Marketplace): Target['root'] {
  return {
    path,
    files: (project, bundlePath, { origin }) =>
      new Map([[path, jsonFile(content(origin.marketplace, project, `./${bundlePath}`))]]),
  };
}

/** What the author wrote for this host. It replaces a translation at the same path. */
export function addNativeFiles(draft: Draft): void {
  const { native, contents, tree } = draft;
  for (const [path, file] of native.files) {
    const { data } = path.endsWith('.md') ? shipFile(file, { output: path }, draft) : file;
    const text = 'bytes' in data && file.text ? data.bytes.toString() : '';
    const followed = followRootPaths(text, draft);
    tree.set(path, followed === text ? data : textFile(followed, data.executable));
  }
  contents.commands = [...contents.commands.filter(({ path }) => !native.files.has(path)), ...native.commands];
  contents.agents.push(...native.agents);
  contents.hookEvents.push(...native.hookEvents);
  contents.instructions ||= native.replaces.has('instructions');
}

/** Adds the loose files below `folder`, except where a file that the host needs has the place. */
export function addLooseFiles(draft: Draft, folder = ''): void {
  const { project, tree, native, log } = draft;
  const tops = new Set([...project.files.keys()].map((path) => foldPath((folder + path).split('/')[0] ?? '')));
  const rivals = [...tree.keys()].filter((path) => tops.has(foldPath(path.split('/', 1)[0] ?? '')));
  const taken = new Map([...withFolders(rivals)].map((path) => [foldPath(path), path]));
  const added: [string, FileData][] = [];
  for (const [path, file] of project.files) {
    if (native.files.has(path)) continue;
    const output = folder + path;
    const data = shipFile(file, { output: path }, draft).data;
    const rival = rivalOf(output, taken, tree);
    if (rival === undefined) added.push([output, data]);
    else if (tree.get(rival)?.hash !== data.hash) reportClash(file, rival, log);
  }
  for (const [path, data] of added) tree.set(path, data);
}

function rivalOf(output: string, taken: Map<string, string>, tree: Draft['tree']): string | undefined {
  for (const part of withFolders([output])) {
    const rival = part ? taken.get(foldPath(part)) : undefined;
    if (rival !== undefined && (part === output || rival !== part || tree.has(rival))) return rival;
  }
  return undefined;
}

function reportClash({ file }: SupportFile, rival: string, log: Draft['log']): void {
  log.warning('path-clash', {
    message: `${file} is left out, because the bundle has its own ${rival}.`,
    fix: 'Rename or move it.',
    at: startOf(file),
  });
}
