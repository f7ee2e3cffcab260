// Cursor's plugin format, from its published schemas and documentation.
import { writeFrontmatter } from '../formats/frontmatter.js';
import { codeSpan } from '../formats/markdown.js';
import { unlessEmpty } from '../model/data.js';
import { type Data, keyAt } from '../model/project.js';
import { toolList } from '../model/tool-names.js';
import { textFile } from '../model/tree.js';
import { type AgentSyntax, addAgents, reportAgentKeys } from './shared/agents.js';
import { defineTarget } from './shared/define-target.js';
import { neutralDialect } from './shared/dialect.js';
import { anchored, type HookSyntax, translateHooks } from './shared/hooks.js';
import { instructionsText } from './shared/instructions.js';
import {
  addJson,
  addManifest,
  addMarketplace,
  type Marketplace,
  pluginMarketplace,
  rootMarketplace,
  sharedFields,
} from './shared/plugin.js';
import { type Draft, type Profile, specKeys } from './shared/profile.js';
import { branchOf, cloneUrl, manualRoute } from './shared/routes.js';
import { serverEntry, serverTable, spellServer } from './shared/servers.js';
import { requireBundleName } from './shared/skill-rules.js';
import { addSkills } from './shared/skills.js';

const root = '${CURSOR_PLUGIN_ROOT}';

const marketplace: Marketplace = {
  path: '.cursor-plugin/marketplace.json',
  content(...place) {
    const { description, ...rest } = pluginMarketplace('').content(...place);
    return { ...rest, metadata: { description } };
  },
};

const hookSyntax: HookSyntax = {
  events: {
    SessionStart: 'sessionStart',
    SessionEnd: 'sessionEnd',
    UserPromptSubmit: 'beforeSubmitPrompt',
    PreToolUse: 'preToolUse',
    PostToolUse: 'postToolUse',
    PostToolUseFailure: 'postToolUseFailure',
    SubagentStart: 'subagentStart',
    SubagentStop: 'subagentStop',
    PreCompact: 'preCompact',
    Stop: 'stop',
  },
  tools: {
    Bash: ['Shell'],
    Read: ['Read'],
    Write: ['Write'],
    Edit: ['Write'],
    MultiEdit: ['Write'],
    Grep: ['Grep'],
    Task: ['Task'],
    Agent: ['Task'],
  },
  mcpTool: (_server, tool) => `MCP:${tool}`,
  root,
  differences: (event) =>
    event === 'SessionEnd'
      ? undefined
      : "its input and output have Cursor's own fields, such as `additional_context` and `permission`",
};

const agentSyntax: AgentSyntax = {
  dialect: neutralDialect,
  frontmatter(agent, { tools, disallowedTools, ...rest }, draft) {
    reportAgentKeys(agent, rest, draft);
    const isLimited = tools !== undefined && !toolList(tools).includes('*');
    if (!isLimited && disallowedTools === undefined) return {};
    const writes = /^(Write|\w*Edit|Bash)\b/;
    const readonly = isLimited
      ? !toolList(tools).some((tool) => writes.test(tool))
      : toolList(disallowedTools).some((tool) => writes.test(tool));
    draft.log.warning('tools-changed', {
      message: `Cursor has no list of tools for an agent, so its access is wider: ${readonly ? 'every tool that only reads' : 'every tool'}.`,
      fix: 'If that is unsafe, list the other targets in its `targets`.',
      at: keyAt(agent, isLimited ? 'tools' : 'disallowedTools'),
    });
    return { readonly: readonly || undefined };
  },
};

export const cursorProfile: Profile = {
  id: 'cursor',
  host: 'Cursor',
  skillsFolder: 'skills',
  layout: 'plugin',
  dialect: neutralDialect,
  keys: [...specKeys, 'disable-model-invocation'],
  ignores: ['allowed-tools'],
  nestedSkills: 'Cursor loads it as a skill of its own',
  invoke: (skill) => `/${skill}`,
  agentPath: (agent) => `agents/${agent}.md`,
};

export const cursor = defineTarget({
  profile: cursorProfile,
  checked: 'schema',
  supports: {
    arguments: ['emulated', 'a marker, explained in one added line'],
    variables: ['emulated', 'no defaults'],
    settings: ['emulated', "set in Cursor's dashboard, not in the environment"],
    agents: ['emulated', 'a list of tools becomes read-only, or no limit'],
    hooks: ['emulated', 'events and tools are translated; input and output differ'],
  },
  archive: 'tar.gz',
  branch: true,
  routes: ({ name, url, fromRoot }) => [
    manualRoute(
      'folder',
      `Copy the bundle to ${codeSpan(`~/.cursor/plugins/local/${name}`)}; a link does not work.`,
      'Reload the window.',
    ),
    ...(url
      ? [
          manualRoute(
            fromRoot ? 'root' : 'branch',
            `In a team's plugin settings, import ${codeSpan(cloneUrl(url))}${fromRoot ? '' : ` at the branch \`${branchOf('cursor')}\``} as a marketplace.`,
          ),
        ]
      : []),
  ],
  root: rootMarketplace(marketplace),
  liveFiles: [[/^rules\/.*\.mdc?$/, 'loads this file as a rule']],
  afterInstall: ({ project }) =>
    project.settings.length > 0 ? ["Set the plugin's variables in Cursor's dashboard."] : [],

  build(draft, origin) {
    const { project } = draft;
    requireBundleName([/^[a-z\d]([a-z\d.-]*[a-z\d])?$/, 'lower-case letters, digits, hyphens and dots'], draft);
    const variable = ({ name }: { name: string }) =>
      project.settings.some((setting) => setting.name === name) ? `\${${name}}` : `\${env:${name}}`;
    const syntax = { variable, noDefaults: true, folders: { root, workspace: '${workspaceFolder}' } };
    const mcpServers = serverTable(draft, (server) =>
      serverEntry(spellServer(server, syntax, draft), { stdio: 'stdio' }),
    );
    addJson('mcp.json', mcpServers && { mcpServers }, draft);
    addSkills(draft);
    addAgents(agentSyntax, draft);
    addJson('hooks/hooks.json', hooksFile(draft), draft);
    const rule = `rules/${project.manifest.name}.mdc`;
    const instructions = instructionsText(rule, draft);
    if (instructions)
      draft.tree.set(
        rule,
        textFile(
          `${writeFrontmatter({ description: project.manifest.description, alwaysApply: true })}\n${instructions}`,
        ),
      );
    const fields = sharedFields(project);
    addManifest(
      '.cursor-plugin/plugin.json',
      { ...fields, author: { name: fields.author.name, email: fields.author.email }, variables: variables(draft) },
      draft,
    );
    addMarketplace(marketplace, origin, draft);
  },
});

function hooksFile(draft: Draft): Data | undefined {
  const hooks: Record<string, Data[]> = {};
  for (const hook of translateHooks(hookSyntax, draft)) {
    const { event, command, timeout } = hook;
    // Claude Code's matchers for other events name causes that Cursor does not have.
    const matcher = /Tool|subagent/.test(event) ? anchored(hook) : undefined;
    hooks[event] = [...(hooks[event] ?? []), { command, matcher, timeout }];
  }
  draft.contents.hookEvents.push(...Object.keys(hooks));
  return unlessEmpty(hooks) && { version: 1, hooks };
}

function variables({ project: { settings } }: Draft): Data | undefined {
  if (settings.length === 0) return undefined;
  const properties = Object.fromEntries(
    settings.map(({ name, description }) => [name, { type: 'string', title: name, description }]),
  );
  return {
    type: 'object',
    properties,
    required: unlessEmpty(settings.flatMap(({ name, required }) => (required ? name : []))),
  };
}
