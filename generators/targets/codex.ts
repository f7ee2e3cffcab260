// Codex CLI, as observed in 0.177.4.
import { unlessEmpty } from '../model/data.js';
import { relativeFrom, resolveFrom } from '../model/paths.js';
import type { Data } from '../model/project.js';
import {
  isBundled,
  isVariable,
  type RemoteServer,
  type Server,
  type StdioServer,
  type Value,
  type Variable,
} from '../model/server.js';
import { defineTarget } from './shared/define-target.js';
import { neutralDialect } from './shared/dialect.js';
import { commandEntry, commonEventsAnd, type HookSyntax, hookGroups, translateHooks } from './shared/hooks.js';
import { instructionHooks, nestedContext } from './shared/instructions.js';
import {
  addJson,
  addManifest,
  addMarketplace,
  codexMarketplace,
  rootMarketplace,
  sharedFields,
} from './shared/plugin.js';
import { type Draft, specKeys } from './shared/profile.js';
import { codexRoutes } from './shared/routes.js';
import {
  bearerVariable,
  leaveServerOut,
  noteWorkingFolder,
  reportLostDefault,
  type ServerSyntax,
  serverTable,
  spellServer,
} from './shared/servers.js';
import { requireBundleName, requireSkillName } from './shared/skill-rules.js';
import { addSkills } from './shared/skills.js';

const root = '${PLUGIN_ROOT}';
const identifier = (name: string) => name.replace(/\W/g, '_');

const hookSyntax: HookSyntax = {
  events: commonEventsAnd('PermissionRequest', 'PostCompact'),
  tools: {
    Bash: ['Bash'],
    Edit: ['apply_patch'],
    MultiEdit: ['apply_patch'],
    Write: ['apply_patch'],
    Agent: ['spawn_agent'],
    Task: ['spawn_agent'],
  },
  mcpTool: (server, tool) => `mcp__${server.replaceAll('-', '_')}__${tool}`,
  root,
  projectFolder: '${PWD}',
  differences: (event) =>
    /Tool|Permission/.test(event)
      ? 'an edit arrives as an `apply_patch` call with no `file_path`, and files are read through the shell'
      : undefined,
};

export const codex = defineTarget({
  profile: {
    id: 'codex',
    host: 'Codex',
    skillsFolder: 'skills',
    layout: 'plugin',
    dialect: neutralDialect,
    keys: specKeys,
    ignores: ['allowed-tools'],
    openaiPolicy: 'enough',
    nestedSkills: 'Codex loads it as a skill of its own',
    invoke: (skill, bundle) => `$${bundle}:${skill}`,
    tool: (server, tool) => `mcp__${identifier(server)}__${identifier(tool)}`,
    eachSkill: (skill, _frontmatter, draft) => requireSkillName(skill, [/^.{1,64}$/u, 'at most 64 characters'], draft),
  },
  checked: 'real host',
  supports: {
    arguments: ['emulated', 'a marker, explained in one added line'],
    'bundled servers': ['emulated', "the server starts in the plugin's folder"],
    variables: ['emulated', 'passed under their own name, or as a whole header; no defaults'],
    settings: ['emulated', 'read from the environment, never asked for'],
    agents: ['lost', 'Codex loads no subagent from a plugin'],
    hooks: ['emulated', 'they run only once the user approves them, and tool input differs'],
    instructions: ['emulated', 'a session-start hook prints them, once the user approves it'],
  },
  // The list gets 2% of the context window, and this much when that is unknown.
  budget: { listing: 8000, sendsDescriptions: false },
  archive: 'tar.gz',
  branch: true,
  routes: (origin) => codexRoutes(origin, 'codex', true),
  root: rootMarketplace(codexMarketplace),
  afterInstall: ({ contents }) =>
    contents.hookEvents.length > 0
      ? ["Codex runs a plugin's hooks only once you approve them: type `/hooks`, and again after an update."]
      : [],

  marketplaceName: (wanted) => wanted.replaceAll('.', '-'),

  build(draft, origin) {
    const { project } = draft;
    requireBundleName([/^[\w-]+(\.[\w-]+)*$/, 'letters, digits, hyphens, underscores and single dots'], draft);
    const mcpServers = serverTable(draft, (server) => codexServerEntry(server, draft));
    addJson('.mcp.json', mcpServers && { mcpServers }, draft);
    addSkills(draft);
    const hooks = [
      ...instructionHooks(root, nestedContext, Infinity, draft),
      ...translateHooks(hookSyntax, draft).map(commandEntry),
    ];
    addJson('hooks/hooks.json', hookGroups(hooks, draft), draft);
    if (hooks.length > 0) {
      const message =
        'Codex runs hooks, and so gets instructions, only once the user approves them; INSTALL.md says how.';
      draft.log.note('hook-differs', { message, fix: 'Nothing.', at: project.hooks[0]?.at ?? project.manifest.at });
    }
    addManifest(
      '.codex-plugin/plugin.json',
      { ...sharedFields(project), skills: draft.contents.skills.length > 0 ? './skills/' : undefined },
      draft,
    );
    addMarketplace(codexMarketplace, origin, draft);
  },
});

/** Codex expands nothing in an entry; it only passes variables on by name. `folders` is for an entry outside a plugin. */
export function codexServerEntry(server: Server, draft: Draft, folders?: ServerSyntax['folders']): Data | undefined {
  if (server.transport === 'sse') return leaveServerOut(server, 'Codex does not speak SSE', draft);
  return server.transport === 'stdio' ? stdioEntry(server, draft, folders) : remoteEntry(server, draft);
}

function wholeVariable([part, ...rest]: Value): Variable | undefined {
  return rest.length === 0 && isVariable(part) ? part : undefined;
}

function stdioEntry(server: StdioServer, draft: Draft, folders?: ServerSyntax['folders']): Data | undefined {
  const passed = Object.entries(server.env).flatMap(([key, value]) =>
    wholeVariable(value)?.name === key ? (wholeVariable(value) ?? []) : [],
  );
  const env = Object.fromEntries(
    Object.entries(server.env).filter(([key]) => !passed.some(({ name }) => name === key)),
  );
  // A relative `cwd` is resolved against the plugin, which is the only way to reach its files.
  const inPlugin = !folders && isBundled(server);
  const [base, below] = server.cwd ?? [];
  const cwd =
    (typeof base === 'object' && base.kind === 'root' && typeof below === 'string' && resolveFrom('', below)) || '';
  const syntax = { folders: folders ?? (inPlugin ? { root: relativeFrom(cwd, '') || '.' } : { workspace: '.' }) };
  const spelled = spellServer({ ...server, env, cwd: inPlugin ? undefined : server.cwd }, syntax, draft);
  if (!spelled) return undefined;
  for (const variable of passed) reportLostDefault(server, variable, draft);
  if (inPlugin) noteWorkingFolder(server, "the plugin's folder", draft);
  const { transport: _, ...fields } = spelled;
  return {
    ...fields,
    ...(inPlugin && { cwd: cwd ? `./${cwd}` : '.' }),
    env_vars: unlessEmpty(passed.map(({ name }) => name)),
  };
}

function remoteEntry(server: RemoteServer, draft: Draft): Data | undefined {
  const literal: Record<string, Value> = {};
  const fromVariables: Record<string, string> = {};
  let bearer: string | undefined;
  for (const [key, value] of Object.entries(server.headers)) {
    const token = bearerVariable(key, value);
    const variable = token ?? wholeVariable(value);
    if (variable) reportLostDefault(server, variable, draft);
    if (token) bearer = token.name;
    else if (variable) fromVariables[key] = variable.name;
    else literal[key] = value;
  }
  const spelled = spellServer({ ...server, headers: literal }, { folders: {} }, draft);
  if (!spelled || spelled.transport === 'stdio') return undefined;
  return {
    url: spelled.url,
    http_headers: spelled.headers,
    env_http_headers: unlessEmpty(fromVariables),
    bearer_token_env_var: bearer,
  };
}
