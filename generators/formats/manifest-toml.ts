import { stringify } from 'smol-toml';
import { asData, mapValues, unlessEmpty, without } from '../model/data.js';
import { folderOf } from '../model/paths.js';
import type { Data, Project } from '../model/project.js';
import { joinValue, type Server, type Value, variablesOf } from '../model/server.js';
import { allNodes } from '../model/text.js';

const folders = { root: '${PLUGIN_ROOT}', data: '${PLUGIN_DATA}', workspace: '${workspaceFolder}' };
/** Keys whose content now stands in hostpack.toml, or is found by its place. */
const modelledKeys = ['$schema', 'mcpServers', 'userConfig', 'settings', 'contextFileName'];

export function writeManifest(manifest: Data): string {
  return `${stringify(manifest).trim()}\n`;
}

/** The hostpack.toml that says what a source's own manifests say. */
export function manifestOf(project: Project, exclude: string[]): Data {
  const { name, version, versionDeclared, description, license, repository, homepage, keywords, author } =
    project.manifest;
  const shared: Data = {
    name,
    version: versionDeclared ? version : '0.1.0',
    description,
    license,
    repository,
    homepage,
    keywords,
    author,
  };
  const skillFolders = new Set(
    project.skills
      .filter((skill) => skill.targets?.includes(project.origin) ?? true)
      .flatMap(({ folder }) => (folder ? (/^skills(?=\/|$)/.exec(folder)?.[0] ?? (folderOf(folder) || '.')) : [])),
  );
  const variables = new Set(project.servers.flatMap(variablesOf).map(({ name }) => name));
  const overrides = Object.entries(project.native).flatMap(([target, { manifest }]) => {
    const isOwn = ([key, value]: [string, unknown]) =>
      value !== null &&
      JSON.stringify(value) !== JSON.stringify(shared[key]) &&
      !(/^(agents|commands)$/.test(key) && isConventional(key, value));
    const own = Object.entries({
      ...without(manifest, ...modelledKeys),
      userConfig: ownOptions(project, manifest),
    }).filter(isOwn);
    return own.length > 0 ? [[target, { manifest: Object.fromEntries(own) }]] : [];
  });
  return {
    ...shared,
    skills: [...skillFolders].every((folder) => folder === 'skills') ? undefined : [...skillFolders],
    exclude: unlessEmpty(exclude),
    mcp: unlessEmpty(
      Object.fromEntries(project.servers.map((server) => [server.name.replace(/[^\w.-]/g, '-'), entryOf(server)])),
    ),
    settings: unlessEmpty(
      Object.fromEntries(
        project.settings
          .filter(({ name }) => project.origin !== 'claude' || variables.has(name))
          .map((setting) => [
            setting.name,
            {
              description: setting.description,
              secret: setting.secret || undefined,
              required: setting.required || undefined,
            },
          ]),
      ),
    ),
    overrides: unlessEmpty(Object.fromEntries(overrides)),
  };
}

/** Claude Code's options that more than a server reads, and that must so keep their names. */
function ownOptions({ skills, agents, hooks }: Project, { userConfig }: Data): Data | undefined {
  const words = [...skills, ...agents].flatMap(({ body }) =>
    [...allNodes(body.nodes)].flatMap((node) => ('text' in node ? node.text : [])),
  );
  const isRead = (key: string) => hooks.length > 0 || words.some((text) => text.includes(`\${user_config.${key}}`));
  return unlessEmpty(Object.fromEntries(Object.entries(asData(userConfig)).filter(([key]) => isRead(key))));
}

function isConventional(folder: string, paths: unknown): boolean {
  return [paths].flat().every((path) => typeof path === 'string' && path.replace(/^\.\//, '').split('/')[0] === folder);
}

function entryOf(server: Server): Data {
  const spell = (value: Value) =>
    joinValue(value, folders, ({ name, fallback }) => `\${${name}${fallback ? `:-${fallback}` : ''}}`);
  if (server.transport !== 'stdio') {
    return {
      type: server.transport === 'sse' ? 'sse' : undefined,
      url: spell(server.url),
      headers: unlessEmpty(mapValues(server.headers, spell)),
    };
  }
  return {
    command: spell(server.command),
    args: unlessEmpty(server.args.map(spell)),
    cwd: server.cwd && spell(server.cwd),
    env: unlessEmpty(mapValues(server.env, spell)),
  };
}
