// GitHub Copilot CLI, as observed in 1.0.102. VS Code loads the plugins that it installs.
import { variablesOf } from '../model/server.js';
import { addAgents, agentTools, reportAgentKeys } from './shared/agents.js';
import { defineTarget } from './shared/define-target.js';
import { neutralDialect } from './shared/dialect.js';
import { commandEntry, commonEventsAnd, type HookSyntax, hookGroups, translateHooks } from './shared/hooks.js';
import { instructionHooks, nestedContext } from './shared/instructions.js';
import {
  addJson,
  addManifest,
  addMarketplace,
  pluginMarketplace,
  rootMarketplace,
  sharedFields,
} from './shared/plugin.js';
import { type Profile, specKeys } from './shared/profile.js';
import { marketplaceRoutes } from './shared/routes.js';
import {
  literalDollar,
  noteWorkingFolder,
  type ServerSyntax,
  serverEntry,
  serverTable,
  spellServer,
} from './shared/servers.js';
import { copilotName, limitDescription, requireBundleName, requireSkillName } from './shared/skill-rules.js';
import { addSkills } from './shared/skills.js';

const root = '${PLUGIN_ROOT}';
const marketplace = pluginMarketplace('.github/plugin/marketplace.json');
/** Copilot takes Claude Code's names for these. */
const tools = Object.fromEntries(
  [
    'Read',
    'Write',
    'Edit',
    'MultiEdit',
    'NotebookEdit',
    'Bash',
    'Grep',
    'Glob',
    'WebFetch',
    'WebSearch',
    'Task',
    'Agent',
    'TodoWrite',
    'Skill',
    'AskUserQuestion',
  ].map((tool) => [tool, [tool]]),
);
const hiddenVariables = [
  'GITHUB_TOKEN',
  'GITHUB_PERSONAL_ACCESS_TOKEN',
  'OPENAI_API_KEY',
  'AZURE_OPENAI_API_KEY',
  'ANTHROPIC_API_KEY',
];
const hyphenated = (name: string) => name.replace(/[^\w-]/g, '-');

export const copilotServerSyntax: ServerSyntax = {
  variable: ({ name, fallback }) => `\${${name}:-${fallback ?? ''}}`,
  folders: { root },
  literal: (text) => text.replace(/\$(?=[a-z_{])/gi, () => literalDollar),
};

const hookSyntax: HookSyntax = {
  events: commonEventsAnd('PostToolUseFailure', 'PermissionRequest', 'Notification'),
  tools,
  mcpTool: (server, tool) => `${server}-${tool}`,
  root,
  differences(event) {
    if (event === 'SessionStart')
      return 'only JSON with a top-level `additionalContext` reaches the model, and the matcher is ignored';
    if (event === 'UserPromptSubmit') return 'its plain output does not reach the model';
    return event.includes('Tool') ? "`tool_input` has Copilot's own fields for file tools, such as `path`" : undefined;
  },
};

export const copilotProfile: Profile = {
  id: 'copilot',
  host: 'Copilot CLI',
  skillsFolder: 'skills',
  layout: 'plugin',
  dialect: { allArguments: '$ARGUMENTS', argument: (index) => `$ARGUMENTS[${index}]`, dollar: 'when-typed' },
  keys: [...specKeys, 'argument-hint', 'user-invocable', 'disable-model-invocation'],
  invoke: (skill, bundle) => `/${bundle}:${skill}`,
  tool: (server, tool) => hyphenated(`${server}-${tool}`).slice(0, 64),
  loadedName: (skill) => skill.replaceAll(' ', '-'),
  agentPath: (agent) => `agents/${agent}.agent.md`,
  eachSkill(skill, frontmatter, draft) {
    requireSkillName(skill, copilotName, draft);
    limitDescription(skill, frontmatter, 1024, 'error', 'Copilot CLI drops the skill', draft);
  },
};

export const copilot = defineTarget({
  profile: copilotProfile,
  checked: 'real host',
  supports: {
    settings: ['emulated', 'read from the environment, never asked for'],
    hooks: ['emulated', "Claude Code's format runs, but some input and output differs"],
    instructions: ['emulated', 'a session-start hook prints them'],
  },
  budget: { description: 1024 },
  archive: 'tar.gz',
  branch: true,
  routes: (origin) => marketplaceRoutes('copilot', origin),
  root: rootMarketplace(marketplace),

  build(draft, origin) {
    requireBundleName([/^[a-z\d][a-z\d.-]{0,63}$/i, 'at most 64 letters, digits, hyphens and dots'], draft);
    const mcpServers = serverTable(draft, (server) => {
      const spelled = spellServer(server, copilotServerSyntax, draft);
      for (const { name } of spelled
        ? variablesOf(server).filter((variable) => hiddenVariables.includes(variable.name))
        : []) {
        const message = `Copilot CLI hides ${name} from plugins, so the server \`${server.name}\` gets no value.`;
        draft.log.warning('variable-left-out', {
          message,
          fix: `Take the value from a variable of another name, as in ${name} = "\${MY_${name}}".`,
          at: server.at,
        });
      }
      if (spelled?.transport === 'stdio' && !spelled.cwd) noteWorkingFolder(server, "the plugin's folder", draft);
      return serverEntry(spelled, { stdio: 'stdio', http: 'http', sse: 'sse' });
    });
    addJson('.mcp.json', mcpServers && { mcpServers }, draft);
    addSkills(draft);
    addAgents(
      {
        dialect: neutralDialect,
        frontmatter(agent, { tools: allowed, disallowedTools, ...rest }) {
          reportAgentKeys(agent, rest, draft);
          const list = agentTools(
            agent,
            allowed,
            disallowedTools,
            { tools, mcpTool: (server, tool) => `${server}/${tool}` },
            draft,
          );
          // Copilot has one permission for creating and for editing files.
          const deniesWriting = /\b(Write|Edit)\b/.test(String(disallowedTools));
          const everyServer = draft.contents.servers.map((server) => `${server}/*`);
          return {
            tools: list?.flatMap((tool) =>
              tool === '*/*' ? everyServer : deniesWriting && /^(Write|\w*Edit)$/.test(tool) ? [] : tool,
            ),
          };
        },
      },
      draft,
    );
    // The CLI reads the flat key, and VS Code the nested one.
    const instructions = instructionHooks(
      root,
      (text) => ({ additionalContext: text, ...nestedContext(text) }),
      Infinity,
      draft,
    );
    const hooks = hookGroups([...instructions, ...translateHooks(hookSyntax, draft).map(commandEntry)], draft);
    addJson('hooks/hooks.json', hooks, draft);
    addManifest(
      'plugin.json',
      { ...sharedFields(draft.project), hooks: hooks && './hooks/hooks.json', mcpServers: mcpServers && './.mcp.json' },
      draft,
    );
    addMarketplace(marketplace, origin, draft);
  },
});
