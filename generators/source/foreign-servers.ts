import type { ConfigFile, KeyPath } from '../formats/config-file.js';
import { asData, asList, asText, isData, mapValues } from '../model/data.js';
import type { Log } from '../model/diagnostic.js';
import type { Data, Native } from '../model/project.js';
import type { Server, Setting, Value } from '../model/server.js';
import { readServer, variableForOption } from './servers.js';

/** A table of MCP entries inside a file. */
export interface ServerTable {
  config: ConfigFile;
  path: KeyPath;
  entries: Data;
}

/** Some authors leave out the `mcpServers` wrapper. */
export function serverTableOf(config: ConfigFile): ServerTable {
  const { mcpServers, $schema: _, ...bare } = config.data;
  return isData(mcpServers)
    ? { config, path: ['mcpServers'], entries: mcpServers }
    : { config, path: [], entries: bare };
}

const translated =
  /^(type|command|args|env|env_vars|cwd|url|httpUrl|serverUrl|headers|http_headers|env_http_headers|bearer_token_env_var)$/;
const harmless = /timeout|^(description|note|title|trust|icons?)$/i;

/** Reads entries in any host's format. Keys that nothing translates are listed in `native.only`. */
export function readForeignServers(
  { config, path, entries }: ServerTable,
  target: string,
  native: Native,
  log: Log,
): Server[] {
  return Object.entries(entries).flatMap(([name, written]) => {
    const entry = asData(written);
    const at = (...keys: KeyPath) => config.at(...path, name, ...keys);
    for (const key of Object.keys(entry).filter((other) => !translated.test(other))) {
      native.only.push({ what: `\`${key}\` of the server \`${name}\``, at: at(key), guarantee: !harmless.test(key) });
    }
    const strings = (table: unknown) => mapValues(asData(table), String);
    const passed = asList(entry.env_vars).map((item) => String(asData(item).name ?? item));
    const bearer = asText(entry.bearer_token_env_var);
    const input = {
      type: entry.type === 'sse' ? ('sse' as const) : undefined,
      command: asText(entry.command),
      args: asList(entry.args).map(String),
      env: { ...Object.fromEntries(passed.map((variable) => [variable, `\${${variable}}`])), ...strings(entry.env) },
      cwd: asText(entry.cwd),
      url: asText(entry.httpUrl ?? entry.url ?? entry.serverUrl),
      headers: {
        ...strings(entry.headers),
        ...strings(entry.http_headers),
        ...mapValues(strings(entry.env_http_headers), (variable) => `\${${variable}}`),
        ...(bearer && { Authorization: `Bearer \${${bearer}}` }),
      },
    };
    if (/^wss?:/.test(input.url ?? '')) {
      native.only.push({ what: `the WebSocket server \`${name}\``, at: at(), guarantee: true });
      return [];
    }
    return readServer(name, input, { syntax: target === 'gemini' ? 'gemini' : 'foreign', at }, log) ?? [];
  });
}

/** Claude Code's `userConfig` and Gemini's `settings`, each with its default if it has one. */
export function readForeignSettings(config: ConfigFile): (Setting & { fallback?: string })[] {
  const options = Object.entries(asData(config.data.userConfig)).map(([key, written]) => {
    const option = asData(written);
    return {
      name: variableForOption(key),
      at: config.at('userConfig', key),
      description: asText(option.description) ?? key,
      secret: option.sensitive === true,
      required: option.required === true,
      fallback: option.default === undefined ? undefined : String(option.default),
    };
  });
  const settings = asList(config.data.settings).flatMap((written, index) => {
    const setting = asData(written);
    const name = asText(setting.envVar);
    if (!name || !/^[a-z_]\w*$/i.test(name)) return [];
    const description = asText(setting.description) ?? asText(setting.name) ?? name;
    return { name, at: config.at('settings', index), description, secret: setting.sensitive === true, required: false };
  });
  return [...options, ...settings];
}

/** Spells out what the first host did by itself: it filled in defaults, and Gemini hands every setting to every server. */
export function applySettings(
  server: Server,
  settings: ReturnType<typeof readForeignSettings>,
  origin: string,
): Server {
  const withDefaults = (value: Value) =>
    value.map((part) => {
      if (typeof part === 'string' || part.kind !== 'variable') return part;
      return { ...part, fallback: part.fallback ?? settings.find(({ name }) => name === part.name)?.fallback };
    });
  if (server.transport !== 'stdio')
    return { ...server, url: withDefaults(server.url), headers: mapValues(server.headers, withDefaults) };
  const implied = origin === 'gemini' ? settings.map(({ name }) => [name, [{ kind: 'variable', name }]]) : [];
  return {
    ...server,
    args: server.args.map(withDefaults),
    env: { ...Object.fromEntries(implied), ...mapValues(server.env, withDefaults) },
  };
}
