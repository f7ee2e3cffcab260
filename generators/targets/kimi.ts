// Kimi Code's plugin format, from its documentation for 2.1.0.
import { codeSpan } from '../formats/markdown.js';
import { unlessEmpty } from '../model/data.js';
import type { Data } from '../model/project.js';
import { isBundled, type Server } from '../model/server.js';
import { defineTarget } from './shared/define-target.js';
import { anchored, commonEventsAnd, type HookSyntax, translateHooks } from './shared/hooks.js';
import { instructionsText, leaveInstructionsOut } from './shared/instructions.js';
import { addManifest, sharedFields } from './shared/plugin.js';
import { type Draft, type Profile, specKeys } from './shared/profile.js';
import { branchOf, githubPath, manualRoute } from './shared/routes.js';
import { bearerVariable, noteWorkingFolder, serverEntry, serverTable, spellServer } from './shared/servers.js';
import { requireBundleName } from './shared/skill-rules.js';
import { addSkills } from './shared/skills.js';

const systemPromptBytes = 32 * 1024;

const hookSyntax: HookSyntax = {
  events: commonEventsAnd('PostToolUseFailure', 'StopFailure', 'PostCompact', 'Notification'),
  tools: {
    Bash: ['Bash'],
    Read: ['Read'],
    Write: ['Write'],
    Edit: ['Edit'],
    MultiEdit: ['Edit'],
    Grep: ['Grep'],
    Glob: ['Glob'],
    WebFetch: ['FetchURL'],
    WebSearch: ['WebSearch'],
    Agent: ['Agent'],
    Task: ['Agent'],
  },
  mcpTool: (server, tool) => `mcp__.*${server}__${tool}`,
  root: '${KIMI_PLUGIN_ROOT}',
  differences: () => "it starts in the plugin's folder, and its input and output have Kimi's own fields",
};

export const kimiProfile: Profile = {
  id: 'kimi',
  host: 'Kimi Code',
  skillsFolder: 'skills',
  layout: 'plugin',
  dialect: {
    allArguments: '$ARGUMENTS',
    argument: (_index, written) => written,
    dollar: 'no-escape',
    skillDir: () => '${KIMI_SKILL_DIR}',
    hazard: /\$\{KIMI_(?:SKILL_DIR|SESSION_ID)\}/g,
  },
  keys: [...specKeys, 'arguments', 'disable-model-invocation'],
  ignores: ['allowed-tools'],
  invoke: (skill) => `/skill:${skill}`,
};

export const kimi = defineTarget({
  profile: kimiProfile,
  checked: 'documentation only',
  supports: {
    'bundled servers': ['emulated', "the server starts in the plugin's folder"],
    variables: ['lost', 'an MCP entry can refer to none but a bearer token'],
    settings: ['lost', 'an MCP entry can refer to none but a bearer token'],
    agents: ['lost', "Kimi Code's agent format is not translated"],
    hooks: ['emulated', 'events and tools are translated; input and output differ'],
  },
  archive: 'tar.gz',
  branch: true,
  routes({ url }) {
    const path = githubPath(url);
    const folder = manualRoute('folder', 'In Kimi Code, type `/plugins install` and the path of the bundle.');
    return path
      ? [
          manualRoute(
            'branch',
            `In Kimi Code, type ${codeSpan(`/plugins install https://github.com/${path}/tree/${branchOf('kimi')}`)}.`,
          ),
          folder,
        ]
      : [folder];
  },

  build(draft) {
    requireBundleName(
      [/^[a-z\d][a-z\d_-]{0,63}$/, 'at most 64 lower-case letters, digits, hyphens and underscores'],
      draft,
    );
    const mcpServers = serverTable(draft, (server) =>
      kimiServerEntry(server, draft, isBundled(server) ? { root: '.' } : {}),
    );
    addSkills(draft);
    const hooks = translateHooks(hookSyntax, draft).map((hook) => ({
      event: hook.event,
      matcher: anchored(hook),
      command: hook.command,
      timeout: hook.timeout,
    }));
    draft.contents.hookEvents.push(...new Set(hooks.map(({ event }) => event)));
    let systemPrompt = instructionsText('instructions.md', draft);
    if (Buffer.byteLength(systemPrompt ?? '') > systemPromptBytes) {
      leaveInstructionsOut('Kimi Code takes at most 32 KB', draft);
      systemPrompt = undefined;
    }
    const { repository: _, ...fields } = sharedFields(draft.project);
    // Without `skills`, only a SKILL.md at the root loads.
    const skills = draft.contents.skills.length > 0 ? './skills/' : undefined;
    addManifest('kimi.plugin.json', { ...fields, skills, mcpServers, hooks: unlessEmpty(hooks), systemPrompt }, draft);
  },
});

export function kimiServerEntry(server: Server, draft: Draft, folders: { root?: string }): Data | undefined {
  if (server.transport === 'stdio') {
    const inPlugin = folders.root === '.';
    const entry = serverEntry(spellServer(inPlugin ? { ...server, cwd: undefined } : server, { folders }, draft), {});
    if (entry && inPlugin) noteWorkingFolder(server, "the plugin's folder", draft);
    return entry && inPlugin ? { ...entry, cwd: './' } : entry;
  }
  const headers = Object.entries(server.headers);
  const token = headers.map(([key, value]) => bearerVariable(key, value)).find(Boolean);
  const rest = Object.fromEntries(headers.filter(([key, value]) => !bearerVariable(key, value)));
  const entry = serverEntry(spellServer({ ...server, headers: rest }, { folders: {} }, draft), {});
  return (
    entry && { ...entry, transport: server.transport === 'sse' ? 'sse' : undefined, bearerTokenEnvVar: token?.name }
  );
}
