// Gemini CLI, as observed in 0.72.0.
import { codeSpan } from '../formats/markdown.js';
import { shellWord } from '../formats/shell.js';
import { tomlString, tomlText } from '../formats/toml.js';
import type { Route } from '../model/api/release.js';
import { asData, asList, unlessEmpty } from '../model/data.js';
import { createLog, positionIn, startOf } from '../model/diagnostic.js';
import { type Data, keyAt, type Skill } from '../model/project.js';
import { allNodes } from '../model/text.js';
import { geminiEvents, geminiTools } from '../model/tool-names.js';
import { textFile } from '../model/tree.js';
import { addAgents, agentTools, reportAgentKeys } from './shared/agents.js';
import { defineTarget } from './shared/define-target.js';
import type { Dialect } from './shared/dialect.js';
import { isUserOnly, ownFrontmatter } from './shared/frontmatter.js';
import {
  anchored,
  type HookEntry,
  hookGroups,
  leaveHookOut,
  reportDifference,
  translateHooks,
} from './shared/hooks.js';
import { instructionsText } from './shared/instructions.js';
import { addJson, addManifest } from './shared/plugin.js';
import { type Draft, type Profile, specKeys } from './shared/profile.js';
import { render, withPreface } from './shared/render.js';
import { githubPath, installerRoutes } from './shared/routes.js';
import { literalDollar, type ServerSyntax, serverEntry, serverTable, spellServer } from './shared/servers.js';
import { requireBundleName } from './shared/skill-rules.js';
import { addSkills, needsFiles, skillPlace } from './shared/skills.js';

const root = '${extensionPath}';
const builtInCommands =
  `about agents auth bug bug-memory chat clear commands compress copy corgi directory docs editor export-session
  extensions footer gemma help hooks ide init mcp memory model permissions plan policies privacy quit restore resume rewind settings
  setup-github shortcuts skills stats tasks terminal-setup theme tools upgrade vim voice`.split(/\s+/);

/** A backslash escapes nothing in a TOML command, but an empty `!{}` splits a trigger and leaves no trace. */
export const geminiCommandDialect: Dialect = {
  allArguments: '{{args}}',
  protect: (words, next) =>
    words.replace(/[!@](?=\{)|\{(?=\{args\}\})/g, '$&!{}') + (next.startsWith('{') && /[!@]$/.test(words) ? '!{}' : ''),
};

const geminiProfile: Profile = {
  id: 'gemini',
  host: 'Gemini CLI',
  skillsFolder: 'skills',
  layout: 'plugin',
  dialect: {
    skillDir: (folder) => `${root}/${folder}`,
    pluginRoot: root,
    runs: 'gemini',
    hazard: /\$\{(?:extensionPath|workspacePath|pathSeparator|\/)\}/g,
  },
  keys: specKeys,
  ignores: ['allowed-tools'],
  invoke: (skill, bundle) => (builtInCommands.includes(skill) ? `/${bundle}:${skill}` : `/${skill}`),
  tool: geminiToolName,
  agentPath: (agent) => `agents/${agent}.md`,
  commandAlone: (skill, draft) => isUserOnly(ownFrontmatter(skill, draft)) && !needsFiles(skill, draft),
  eachSkill: addCommand,
};

export function geminiToolName(server: string, tool: string): string {
  const name = `mcp_${server}_${tool}`.replace(/[^\w.:-]/g, '_');
  return name.length > 63 ? `${name.slice(0, 30)}...${name.slice(-30)}` : name;
}

/** Outside code, Gemini takes `@word` for a file to import, and replaces it with an error when there is none. */
export function geminiContext(text: string): string {
  return text.replace(/(`+)[\s\S]*?\1|(?<=^|\s)@(?=[a-z./])/gi, (match) => (match === '@' ? '\\@' : match));
}

/** The whole manifest is expanded once, and `env` and `headers` a second time, with backslash escapes. */
export const geminiServerSyntax: ServerSyntax = {
  variable: ({ name, fallback }) => `\${${name}:-${fallback ?? ''}}`,
  folders: { root, workspace: '${workspacePath}' },
  literal(text, field) {
    const expandedTwice = field === 'env' || field === 'headers';
    return text.replace(
      expandedTwice ? /\$(?=[\w{])/g : /\$(?=[a-z_{])/gi,
      () => (expandedTwice ? '\\' : '') + literalDollar,
    );
  },
};

export const gemini = defineTarget({
  profile: geminiProfile,
  checked: 'real host',
  supports: {
    arguments: ['emulated', 'a TOML command passes them; positions become markers'],
    'user-only': ['emulated', 'ships as a command alone, unless it needs a bundled file'],
    hooks: ['emulated', 'events, tools and timeouts are translated; input and output differ'],
  },
  archive: 'tar.gz',
  branch: true,
  routes(origin) {
    const update = [`gemini extensions update ${origin.name}`];
    const install = (source: string) => [`gemini extensions install ${source}`];
    const path = githubPath(origin.url);
    const release: Route[] = path
      ? [{ from: 'release', install: install(shellWord(`https://github.com/${path}`)), update }]
      : [];
    return [...release, ...installerRoutes('gemini', origin, { install, update, ref: '--ref', hasRoot: false })];
  },
  liveFiles: [
    [/^GEMINI\.md$/, 'loads this file as always-on context; instructions.md would reach the other hosts too'],
    [/^policies\/[^/]+\.toml$/, 'loads this file as a tool policy'],
  ],

  build(draft) {
    const { name, version, description } = draft.project.manifest;
    requireBundleName([/^[a-z\d-]+$/i, 'letters, digits and hyphens'], draft);
    const mcpServers = serverTable(draft, (server) =>
      serverEntry(spellServer(server, geminiServerSyntax, draft), { http: 'http', sse: 'sse' }),
    );
    addSkills(draft);
    addGeminiAgents(draft);
    addJson('hooks/hooks.json', hookGroups(hookEntries(draft), draft), draft);
    const instructions = instructionsText('GEMINI.md', draft);
    const context = instructions && geminiContext(instructions);
    if (context) draft.tree.set('GEMINI.md', textFile(context));
    const manifest = { name, version, description, contextFileName: context && 'GEMINI.md', mcpServers };
    const native = { ...draft.native, manifest: { ...draft.native.manifest, settings: safeSettings(draft) } };
    addManifest('gemini-extension.json', manifest, { ...draft, native });
  },
});

/** A command cannot reach a skill's files, so one that needs them has the model activate the skill. */
function addCommand(skill: Skill, frontmatter: Data, draft: Draft): void {
  const { name } = skill;
  const isAlone = geminiProfile.commandAlone?.(skill, draft);
  if (frontmatter['user-invocable'] === false && !isAlone) return;
  if (builtInCommands.includes(name)) {
    const bundle = draft.project.manifest.name;
    const message = `Gemini CLI has its own /${name}, so users must type /${bundle}:${name}.`;
    draft.log.warning('reserved-name', { message, fix: 'Choose another name.', at: keyAt(skill, 'name') });
  }
  // Where the skill ships too, its own rendering reports what there is to say about the body.
  const place = { ...skillPlace(skill, draft), dialect: geminiCommandDialect };
  const body = needsFiles(skill, draft)
    ? undefined
    : render(skill.body, place, isAlone ? draft : { ...draft, log: createLog() });
  const prompt =
    body && (isAlone || !body.escaped) && body.text.trim() !== ''
      ? withPreface(body).replace(/^\n+/, '')
      : isAlone
        ? geminiCommandDialect.protect?.(`${frontmatter.description}\n`, '')
        : `Activate the ${codeSpan(name)} skill with the activate_skill tool, and follow it.\n\nThe user's arguments: {{args}}\n`;
  const path = `commands/${name}.toml`;
  draft.tree.set(
    path,
    textFile(`description = ${tomlString(String(frontmatter.description))}\nprompt = ${tomlText(prompt ?? '')}\n`),
  );
  draft.contents.commands.push({ name, path });
}

function addGeminiAgents(draft: Draft): void {
  const mcpTool = (server: string, tool: string) =>
    server === '*' ? 'mcp_*' : tool === '*' ? `mcp_${server}_*` : geminiToolName(server, tool);
  // A subagent cannot start another.
  const { Agent: _agent, Task: _task, ...tools } = geminiTools;
  addAgents(
    {
      // An agent whose prompt holds an unknown `${word}` fails each time that it starts.
      dialect: { pluginRoot: root, runs: 'gemini', protect: (words) => words.replace(/\$(?=\{(\w+|\/)\})/g, '$$\\') },
      rename: (name) => name.toLowerCase().replace(/[^a-z\d_]+/g, (gap) => (/^-+$/.test(gap) ? gap : '-')),
      frontmatter(agent, { tools: allowed, disallowedTools, maxTurns, ...rest }) {
        reportAgentKeys(agent, rest, draft);
        return {
          tools: agentTools(agent, allowed, disallowedTools, { tools, mcpTool }, draft),
          max_turns: Number(maxTurns) || undefined,
        };
      },
    },
    draft,
  );
}

const sessionSources = ['startup', 'resume', 'clear'];
const hookDifferences: Record<string, string> = {
  SessionStart: 'only JSON with `hookSpecificOutput.additionalContext` reaches the model, not plain output',
  UserPromptSubmit: 'only JSON with `hookSpecificOutput.additionalContext` reaches the model, not plain output',
  PreToolUse:
    "`tool_name` and `tool_input` are Gemini's, and it blocks by exit code 2 or `decision`, not by `permissionDecision`",
  PostToolUse: "`tool_name`, `tool_input` and `tool_response` are Gemini's",
  Stop: "the transcript is in Gemini's format",
  Notification: 'it fires only for permission prompts, whatever the matcher',
};

function hookEntries(draft: Draft): HookEntry[] {
  const syntax = {
    events: geminiEvents,
    tools: geminiTools,
    mcpTool: (server: string, tool: string) => `mcp_${server}_${tool}`,
    root,
    projectFolder: '${GEMINI_PROJECT_DIR}',
    differences: (event: string) => hookDifferences[event],
  };
  return translateHooks(syntax, draft).flatMap((hook) => {
    const { event, source, command, timeout } = hook;
    if (hook.command.includes('CLAUDE_PLUGIN_DATA')) reportDifference(source, 'it has no CLAUDE_PLUGIN_DATA', draft);
    const env = source.readsRoot || command.includes('CLAUDE_PLUGIN_ROOT') ? { CLAUDE_PLUGIN_ROOT: root } : undefined;
    const handler = { type: 'command', command, timeout: timeout && Math.round(timeout * 1000), env };
    if (!hook.matcher || event.endsWith('Tool')) return { event, matcher: anchored(hook), handler };
    // Other events are matched by equality, so each alternative needs a group of its own.
    const causes =
      hook.matcher.match(/\w+/g)?.filter((cause) => event !== 'SessionStart' || sessionSources.includes(cause)) ?? [];
    if (causes.length === 0) return leaveHookOut(source, `Gemini CLI starts no session for \`${hook.matcher}\``, draft);
    return causes.map((matcher) => ({ event, matcher, handler }));
  });
}

/** Gemini replaces `${NAME}` in skills and agents with a stored setting's value, so one that they mention is not declared. */
function safeSettings(draft: Draft): unknown[] | null {
  const { project, native, tree, log } = draft;
  const ours = project.settings.map(({ name, description, secret }) => ({
    name,
    description,
    envVar: name,
    sensitive: secret,
  }));
  const ownFiles = [...native.files].map(([path, { data }]) => [path, data] as const);
  const safe = asList(native.manifest.settings ?? ours).filter((setting) => {
    const { envVar, sensitive } = asData(setting);
    if (project.origin === 'gemini' && !sensitive) return true;
    const mention = `\${${envVar}}`;
    const [path] =
      [...tree, ...ownFiles].find(
        ([path, file]) =>
          'bytes' in file && /^(skills\/[^/]+\/SKILL|agents\/.*)\.md$/.test(path) && file.bytes.includes(mention),
      ) ?? [];
    if (path === undefined) return true;
    const document = [...project.skills, ...project.agents].find(
      ({ name, file }) => path === file || path === `skills/${name}/SKILL.md` || path === `agents/${name}.md`,
    );
    const words = [...allNodes(document?.body.nodes ?? [])].find(
      (node) => node.kind === 'words' && node.text.includes(mention),
    );
    log.warning('secret-in-text', {
      message: `Gemini CLI would replace ${mention} here with the stored value and send that to the model, so it does not ask for ${envVar}. The environment still works.`,
      fix: `Write $${envVar} without braces.`,
      at:
        words && 'text' in words
          ? positionIn(words.text, words.text.indexOf(mention), words.at)
          : startOf(document?.file ?? path),
    });
    return false;
  });
  return unlessEmpty(safe) ?? null;
}
