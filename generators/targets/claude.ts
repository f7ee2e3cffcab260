// Claude Code, as observed in 2.1.358.
import { asList, mapLeaves, unlessEmpty } from '../model/data.js';
import { resolveFrom } from '../model/paths.js';
import type { Data } from '../model/project.js';
import { type Variable, variablesOf } from '../model/server.js';
import { toolList } from '../model/tool-names.js';
import { addAgents } from './shared/agents.js';
import { defineTarget } from './shared/define-target.js';
import { claudeDialect } from './shared/dialect.js';
import { hookCommand } from './shared/hook-command.js';
import { type HookEntry, hookGroups, leaveHookOut, reportForeignScript } from './shared/hooks.js';
import { instructionHooks, nestedContext } from './shared/instructions.js';
import { claudeToolName, parseMcpName, withPluginPrefix } from './shared/mcp-names.js';
import {
  addJson,
  addManifest,
  addMarketplace,
  pluginMarketplace,
  rootMarketplace,
  sharedFields,
} from './shared/plugin.js';
import type { Draft, Profile } from './shared/profile.js';
import { marketplaceRoutes } from './shared/routes.js';
import { noteWorkingFolder, serverEntry, serverTable, spellServer } from './shared/servers.js';
import { limitDescription } from './shared/skill-rules.js';
import { addSkills } from './shared/skills.js';
import { followRootPaths } from './shared/support-file.js';

const root = '${CLAUDE_PLUGIN_ROOT}';
const marketplace = pluginMarketplace('.claude-plugin/marketplace.json');
/** Names that `marketplace add` refuses. */
const reservedMarketplace =
  /^(agent-skills|anthropic-(agent-skills|marketplace|plugins)|claude-(code-marketplace|code-plugins|community|for-legal|for-financial-services|plugins-community)|claudeai-.*|life-sciences|healthcare|knowledge-work-plugins|financial-services-plugins|first-party-plugins|inline|builtin|skills-dir|synced)$|official[^a-z\d]*(claude|anthropic)|(claude|anthropic).*official/i;
/** Past 10,000 characters, a hook's context is replaced by a preview. */
const contextLimit = 9_500;

export const claudeProfile: Profile = {
  id: 'claude',
  host: 'Claude Code',
  skillsFolder: 'skills',
  layout: 'plugin',
  dialect: claudeDialect,
  invoke: (skill, bundle) => `/${bundle}:${skill}`,
  tool: claudeToolName,
  loadedName: (skill) => skill.replace(/[^\w-]/g, '-'),
  agentPath: (agent) => `agents/${agent}.md`,
  eachSkill: (skill, frontmatter, draft) =>
    limitDescription(skill, frontmatter, 1536, 'warning', 'Claude Code cuts it', draft),
};

export const claude = defineTarget({
  profile: claudeProfile,
  checked: 'real host',
  supports: {
    instructions: ['emulated', 'a session-start hook prints them'],
  },
  // The list gets 1% of the context window: this much of 200,000 tokens.
  budget: { listing: 8000, description: 1536 },
  archive: 'tar.gz',
  branch: true,
  routes: (origin) => marketplaceRoutes('claude', origin),
  root: rootMarketplace(marketplace),
  liveFiles: [
    [
      /^CLAUDE\.md$/,
      "never loads a plugin's CLAUDE.md, and its validator warns about one; always-on text belongs in instructions.md",
    ],
  ],

  marketplaceName(wanted, { project: { manifest, origin }, log }) {
    if (/^(claude|anthropic|cc-plugin)-/i.test(manifest.name)) {
      const message = `Claude Code reserves the prefix of \`${manifest.name}\`: the plugin loads, but \`claude plugin validate\` fails.`;
      log.warning('reserved-name', { message, fix: 'Choose another name.', at: manifest.at });
    }
    if (!reservedMarketplace.test(wanted)) return wanted;
    const renamed = `local-${wanted.replace(/official/gi, 'own')}`;
    const outcome = origin === 'hostpack' ? '' : `, so this one is \`${renamed}\``;
    const message = `Claude Code refuses a marketplace named \`${wanted}\` unless it comes from Anthropic's own repository${outcome}.`;
    log[origin === 'hostpack' ? 'error' : 'warning']('reserved-name', {
      message,
      fix: 'Choose another name.',
      at: manifest.at,
    });
    return renamed;
  },

  build(draft, origin) {
    const { project } = draft;
    const mcpServers = serverTable(draft, (server) => {
      const folders = { root, data: '${CLAUDE_PLUGIN_DATA}', workspace: '.' };
      const spelled = spellServer(server, { variable: (variable) => reference(variable, draft), folders }, draft);
      if (spelled?.transport !== 'stdio' || !spelled.cwd) return serverEntry(spelled, { http: 'http', sse: 'sse' });
      noteWorkingFolder(server, "the user's project, whatever `cwd` says", draft);
      return serverEntry({ ...spelled, cwd: undefined }, {});
    });
    addJson('.mcp.json', mcpServers && { mcpServers }, draft);
    addSkills(draft);
    addAgents(
      { dialect: { pluginRoot: root, runs: 'claude' }, frontmatter: (_agent, data) => withPluginTools(data, draft) },
      draft,
    );
    const instructions = instructionHooks(root, nestedContext, contextLimit, draft);
    addJson('hooks/hooks.json', hookGroups([...instructions, ...hookEntries(draft)], draft), draft);
    addManifest(
      '.claude-plugin/plugin.json',
      { ...sharedFields(project), userConfig: userConfig(draft) },
      withAgentFiles(draft),
    );
    addMarketplace(marketplace, origin, draft);
  },
});

/** The default that every reference to a setting gives it, which the option can then hold. */
function sharedDefault(name: string, { project }: Draft): string | undefined {
  const defaults = new Set(
    project.servers.flatMap(variablesOf).flatMap((variable) => (variable.name === name ? [variable.fallback] : [])),
  );
  return defaults.size === 1 ? [...defaults][0] : undefined;
}

/** An unset `${NAME}` would arrive as that text, and `${user_config.NAME}` alone ignores the environment. */
function reference({ name, fallback }: Variable, draft: Draft): string {
  const isOption =
    draft.project.settings.some((setting) => setting.name === name) &&
    (!fallback || fallback === sharedDefault(name, draft));
  return `\${${name}:-${isOption ? `\${user_config.${name}}` : (fallback ?? '')}}`;
}

/** No option is marked as required: unset, it would remove its server even when the environment has the value. */
function userConfig(draft: Draft): Data | undefined {
  if (draft.project.origin === 'claude') return undefined;
  const options = draft.project.settings.map(({ name, description, secret }) => [
    name,
    {
      type: 'string',
      title: name,
      description,
      sensitive: secret || undefined,
      default: sharedDefault(name, draft) || undefined,
    },
  ]);
  return unlessEmpty(Object.fromEntries(options));
}

function withPluginTools(data: Data, { project }: Draft): Data {
  const spell = (value: unknown) =>
    toolList(value).map((tool) => {
      const mcp = parseMcpName(tool, project);
      return mcp?.own && mcp.tool && mcp.tool !== '*'
        ? claudeToolName(mcp.server, mcp.tool, project.manifest.name)
        : withPluginPrefix(tool, project);
    });
  const spelled = (value: unknown) =>
    value === undefined ? undefined : typeof value === 'string' ? spell(value).join(', ') : spell(value);
  return { ...data, tools: spelled(data.tools), disallowedTools: spelled(data.disallowedTools) };
}

function hookEntries(draft: Draft): HookEntry[] {
  if (draft.native.replaces.has('hooks')) return [];
  return draft.project.hooks.flatMap((hook) => {
    const { event, matcher, handler } = hook;
    if (/^(Before|After)/.test(event)) return leaveHookOut(hook, 'Claude Code has no such event', draft);
    reportForeignScript(hook, draft);
    const isShellLine = handler.type === 'command' && !handler.args && handler.shell !== 'powershell';
    const followed = mapLeaves(handler, (leaf) =>
      typeof leaf === 'string' ? followRootPaths(leaf, draft) : leaf,
    ) as Data;
    return {
      event,
      matcher: matcher && withPluginPrefix(matcher, draft.project),
      handler: isShellLine ? { ...handler, command: hookCommand(hook, root, draft) } : followed,
    };
  });
}

/** A folder under `agents` makes the whole plugin uninstallable, so the manifest lists the files in it. */
function withAgentFiles(draft: Draft): Draft {
  const { native } = draft;
  const namesFolder = asList(native.manifest.agents).some(
    (path) => !String(path).endsWith('.md') && resolveFrom('', String(path)) !== undefined,
  );
  if (!namesFolder) return draft;
  const files = [...native.agents, ...draft.contents.agents].map(({ path }) => `./${path}`);
  const agents = files.every((path) => /^\.\/agents\/[^/]+$/.test(path)) ? null : files;
  return { ...draft, native: { ...native, manifest: { ...native.manifest, agents } } };
}
