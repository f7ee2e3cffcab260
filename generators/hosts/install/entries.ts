import { unlessEmpty } from '../../model/data.js';
import type { Data } from '../../model/project.js';
import { isVariable, type Server, type Variable } from '../../model/server.js';
import { codexServerEntry } from '../../targets/codex.js';
import { copilotServerSyntax } from '../../targets/copilot.js';
import { geminiServerSyntax } from '../../targets/gemini.js';
import { kimiServerEntry } from '../../targets/kimi.js';
import type { Draft } from '../../targets/shared/profile.js';
import { leaveServerOut, type ServerSyntax, serverEntry, spellServer } from '../../targets/shared/servers.js';

type Folders = ServerSyntax['folders'];

/** How a host writes one server. */
export interface EntryStyle {
  entry(server: Server, draft: Draft, folders: Folders): Data | undefined;
  /** How an entry names the project's folder. Absent where the server's working folder is not known to be it. */
  workspace?: string;
  takesCwd?: boolean;
  /** Whether it starts a server on Windows with no shell, which cannot run `npx.cmd`. */
  needsCmd?: boolean;
  /** Whether a server gets the host's whole environment, so that a variable under its own name needs no reference. */
  passesEnv?: boolean;
}

function usual(types: Parameters<typeof serverEntry>[1], syntax: Partial<ServerSyntax> = {}): EntryStyle['entry'] {
  return (server, draft, folders) => serverEntry(spellServer(server, { ...syntax, folders }, draft), types);
}

const remote = { http: 'http', sse: 'sse' };
const envPrefix = { variable: ({ name }: Variable) => `\${env:${name}}`, noDefaults: true };

export const styles = {
  plain: { entry: usual({}), workspace: '.' },
  claude: {
    entry: usual({ stdio: 'stdio', ...remote }, { variable: ({ name, fallback }) => `\${${name}:-${fallback ?? ''}}` }),
    workspace: '.',
    needsCmd: true,
  },
  codex: { entry: codexServerEntry, workspace: '.', takesCwd: true },
  gemini: { entry: usual(remote, geminiServerSyntax), workspace: '.', takesCwd: true },
  copilot: { entry: usual({ stdio: 'stdio', ...remote }, copilotServerSyntax), workspace: '.', takesCwd: true },
  cursor: { entry: usual({ stdio: 'stdio' }, envPrefix), workspace: '${workspaceFolder}' },
  kimi: { entry: kimiServerEntry, workspace: '.', takesCwd: true, passesEnv: true },
  windsurf: { entry: usual({}, envPrefix), workspace: '.' },
  cline: { entry: usual({ http: 'streamableHttp', sse: 'sse' }), needsCmd: true, passesEnv: true },
  roo: { entry: usual({ http: 'streamable-http', sse: 'sse' }, envPrefix), workspace: '.', takesCwd: true },
  amp: { entry: usual({}, { variable: ({ name }) => `\${${name}}`, noDefaults: true }), workspace: '.' },
  opencode: {
    entry(server, draft, folders) {
      const syntax = { variable: ({ name }: Variable) => `{env:${name}}`, noDefaults: true, folders };
      const spelled = spellServer(server, syntax, draft);
      if (spelled?.transport !== 'stdio') return serverEntry(spelled, { http: 'remote', sse: 'remote' });
      return { type: 'local', command: [spelled.command, ...spelled.args], environment: spelled.env };
    },
    workspace: '.',
  },
  antigravity: {
    entry(server, draft, folders) {
      const spelled = spellServer(server, { folders }, draft);
      return spelled && spelled.transport !== 'stdio'
        ? { serverUrl: spelled.url, headers: spelled.headers }
        : serverEntry(spelled, {});
    },
    takesCwd: true,
  },
  claudeDesktop: {
    entry: (server, draft, folders) =>
      server.transport === 'stdio'
        ? usual({})(server, draft, folders)
        : leaveServerOut(server, 'its config takes only local servers', draft, 'Add it under Settings, Connectors.'),
    needsCmd: true,
  },
  goose: { entry: gooseEntry },
} satisfies Record<string, EntryStyle>;

/** Splits off each `NAME = "${NAME}"`. One with a default stays, since passing it on would lose that. */
export function withoutPassedOn(server: Server): [rest: Server, passed: string[]] {
  if (server.transport !== 'stdio') return [server, []];
  const passed = Object.entries(server.env).flatMap(([key, [part, ...more]]) =>
    isVariable(part) && part.name === key && !part.fallback && more.length === 0 ? key : [],
  );
  const env = Object.fromEntries(Object.entries(server.env).filter(([key]) => !passed.includes(key)));
  return [{ ...server, env }, passed];
}

/** Goose passes on the variables that `env_keys` names, and expands none. */
function gooseEntry(server: Server, draft: Draft, folders: Folders): Data | undefined {
  if (server.transport === 'sse') return leaveServerOut(server, 'Goose does not speak SSE', draft);
  const [rest, passed] = withoutPassedOn(server);
  const spelled = spellServer(rest, { folders }, draft);
  if (!spelled) return undefined;
  const common = { name: server.name, enabled: true };
  if (spelled.transport !== 'stdio')
    return { type: 'streamable_http', ...common, uri: spelled.url, headers: spelled.headers };
  const envKeys = unlessEmpty(passed);
  return { type: 'stdio', ...common, cmd: spelled.command, args: spelled.args, envs: spelled.env, env_keys: envKeys };
}
