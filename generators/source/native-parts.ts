import type { ConfigFile } from '../formats/config-file.js';
import { asData, asList, isData, leavesOf, mapValues, without } from '../model/data.js';
import { startOf } from '../model/diagnostic.js';
import { folderOf, isWithin, resolveFrom } from '../model/paths.js';
import type { Data, Native } from '../model/project.js';
import { literalText } from '../model/text.js';
import { textFile } from '../model/tree.js';
import { bundledFile } from './bundled-paths.js';
import { type Declared, nativeOf } from './declared.js';
import type { HostManifest } from './foreign-manifest.js';
import {
  applySettings,
  readForeignServers,
  readForeignSettings,
  type ServerTable,
  serverTableOf,
} from './foreign-servers.js';
import type { Reader } from './reader.js';
import { reportCredentials } from './servers.js';

const sharedKeys = ['name', 'version', 'description', 'author', 'license', 'homepage', 'repository', 'keywords'];
const modelledKeys = [
  ...sharedKeys,
  '$schema',
  'skills',
  'commands',
  'agents',
  'hooks',
  'mcpServers',
  'userConfig',
  'settings',
  'contextFileName',
];
/** Keys that restrict the model or bring working parts; other keys are presentation. */
const workingKeys = /^(excludeTools|lspServers|apps|channels|dependencies|monitors|outputStyles)$/;

function pathsIn(value: unknown): string[] {
  return asList(value).flatMap((item) => (typeof item === 'string' ? (resolveFrom('', item) ?? []) : []));
}

/** A JSON file for one host, written out again, since hosts refuse the BOM and the comments that we allow. */
export function keepJson(native: Native, file: string, data: Data): void {
  const text = `${JSON.stringify(data, null, 2)}\n`;
  native.files.set(file, { file, data: textFile(text), text: literalText(text, startOf(file), 'none') });
}

/** Turns one host's manifest into that target's overrides. The first host's also says where the components lie. */
export function readNativeParts({ host, config }: HostManifest, declared: Declared, reader: Reader): void {
  const { data } = config;
  const { files } = reader.listing;
  const native = nativeOf(declared, host.target);
  const isFirst = host.target === declared.origin;
  // Skills are always flattened into skills/, and a later host gets commands and agents by translation.
  native.manifest = without(data, 'skills', ...(isFirst ? sharedKeys : ['name', 'version', 'commands', 'agents']));
  declared.named.push(...pathsIn(leavesOf(data).filter((leaf) => String(leaf).startsWith('./') && leaf !== './')));
  for (const path of files) {
    const isManifest = path === host.marketplace || host.manifests.includes(path);
    if (!isManifest && /^\.[\w-]+-plugin$/.test(folderOf(config.file)) && isWithin(folderOf(config.file), path)) {
      if (reader.listing.isTracked?.(path) ?? true)
        native.files.set(path, { file: path, data: reader.load(path).data });
    }
  }

  if (host.target === 'gemini')
    declared.contextFiles = pathsIn(data.contextFileName ?? 'GEMINI.md').filter((path) => files.has(path));
  if (isFirst) {
    for (const key of Object.keys(data).filter((other) => !modelledKeys.includes(other))) {
      native.only.push({ what: `the manifest's \`${key}\``, at: config.at(key), guarantee: workingKeys.test(key) });
    }
    declared.settings = readForeignSettings(config);
    declared.skillFolders.push(...pathsIn(data.skills));
    if (data.commands !== undefined && host.target === 'claude') declared.commandPaths = pathsIn(data.commands);
    if (data.agents !== undefined) declared.agentPaths = pathsIn(data.agents);
    if (isData(data.commands)) {
      declared.commandPaths = pathsIn(Object.values(data.commands).map((command) => asData(command).source));
      native.only.push({ what: "the manifest's table of `commands`", at: config.at('commands'), guarantee: true });
    }
  }
  const isShared = (folder: string) =>
    declared.skillFolders.some((shared) => isWithin(shared, folder) || isWithin(folder, shared));
  const hasSkills = (folder: string) => [...files].some((path) => isWithin(folder, path) && path.endsWith('/SKILL.md'));
  const own = isFirst ? [] : pathsIn(data.skills);
  if (own.length > 0 && !own.some(isShared) && own.some(hasSkills)) declared.ownSkillFolders[host.target] = own;
  readNativeHooks(config, host.target, declared, reader);
  readNativeServers({ host, config }, declared, reader);
}

function readNativeHooks(config: ConfigFile, target: string, declared: Declared, reader: Reader): void {
  const { hooks } = config.data;
  const native = nativeOf(declared, target);
  if (hooks === undefined) return;
  const paths = pathsIn(hooks);
  const inline = asList(hooks).flatMap((item, index) =>
    isData(item) ? [{ config, path: Array.isArray(hooks) ? ['hooks', index] : ['hooks'] }] : [],
  );
  if (target === declared.origin && ['claude', 'codex', 'copilot'].includes(target)) {
    // Claude Code adds these to the default file, and fails on being given that file twice. The others replace it.
    declared.hookSources = [...new Set([...(target === 'claude' ? declared.hookSources : []), ...paths]), ...inline];
    const others = asList(hooks).filter((item) => target !== 'claude' || pathsIn(item)[0] !== 'hooks/hooks.json');
    if (others.length < asList(hooks).length) native.manifest.hooks = others.length > 0 ? others : null;
  } else if (target !== declared.origin && paths.some((path) => declared.hookSources.includes(path))) {
    native.manifest = without(native.manifest, 'hooks');
  } else {
    native.replaces.add('hooks');
    const tables = [...asList(hooks).filter(isData)];
    for (const path of paths.filter((candidate) => reader.listing.files.has(candidate))) {
      const { data } = reader.json(path);
      keepJson(native, path, data);
      declared.consumed.add(path);
      tables.push(data);
    }
    native.hookEvents = tables.flatMap((table) =>
      typeof table.event === 'string' ? table.event : Object.keys(asData(table.hooks ?? table)),
    );
    if (target === declared.origin) {
      declared.hookSources = [];
      native.only.push({ what: 'hooks in its own format', at: config.at('hooks'), guarantee: true });
    }
  }
}

function readNativeServers({ host, config }: HostManifest, declared: Declared, reader: Reader): void {
  const { log, listing } = reader;
  const { mcpServers } = config.data;
  const native = nativeOf(declared, host.target);
  const isFirst = host.target === declared.origin;
  const usesDefault = host.mcp !== undefined && (mcpServers === undefined || host.target === 'claude');
  const paths = [...new Set([...(usesDefault ? pathsIn(host.mcp) : []), ...pathsIn(mcpServers)])].filter((path) => {
    if (!listing.files.has(path)) return false;
    if (!listing.isTracked?.(config.file) || listing.isTracked(path)) return true;
    const message = `git does not track ${path}, so it is taken for your own settings, and its servers are left out.`;
    log.warning('server-left-out', { message, fix: "If it is the plugin's, `git add` it.", at: startOf(path) });
    return false;
  });
  // A file that two hosts share is written for the first, and would mislead the second.
  if (paths.some((path) => declared.consumed.has(path))) {
    native.manifest = without(native.manifest, 'mcpServers');
    return;
  }

  const tables: ServerTable[] = asList(mcpServers).flatMap((entries, index) =>
    isData(entries)
      ? [{ config, path: Array.isArray(mcpServers) ? ['mcpServers', index] : ['mcpServers'], entries }]
      : [],
  );
  for (const path of paths) {
    if (!path.endsWith('.json')) {
      native.only.push({ what: `the server archive ${path}`, at: config.at('mcpServers'), guarantee: true });
      continue;
    }
    const table = serverTableOf(reader.json(path));
    const entries =
      host.target === 'claude'
        ? mapValues(table.entries, (entry) => anchorEntry(asData(entry), listing.files))
        : table.entries;
    keepJson(native, path, { ...(table.path.length > 0 && table.config.data), mcpServers: entries });
    declared.consumed.add(path);
    tables.push(table);
  }
  if (tables.length > 0 || (mcpServers !== undefined && paths.length > 0)) native.replaces.add('servers');
  for (const table of tables) {
    reportCredentials(table.config, table.path, log);
    native.servers.push(...Object.keys(table.entries));
    if (isFirst) {
      const servers = readForeignServers(table, host.target, native, log);
      declared.servers.push(...servers.map((server) => applySettings(server, declared.settings, host.target)));
      continue;
    }
    for (const name of Object.keys(table.entries).filter(
      (own) => !declared.servers.some((server) => server.name === own),
    )) {
      native.only.push({ what: `the server \`${name}\``, at: table.config.at(...table.path, name), guarantee: true });
    }
  }
}

/** Claude Code starts a server in the user's project, where a relative path to a bundled file finds nothing. */
function anchorEntry(entry: Data, files: ReadonlySet<string>): Data {
  const anchor = (written: unknown, isCommand: boolean) => {
    const path = typeof written === 'string' && bundledFile(written, files, isCommand);
    return path ? `\${CLAUDE_PLUGIN_ROOT}/${path}` : written;
  };
  const args = Array.isArray(entry.args) ? entry.args.map((written) => anchor(written, false)) : undefined;
  return { ...entry, command: anchor(entry.command, true), args };
}
