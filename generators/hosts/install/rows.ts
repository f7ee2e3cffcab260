// docs/installing.md says how each row was checked.
import { UsageError } from '../../model/diagnostic.js';
import { suggest } from '../../model/wording.js';
import { styles } from './entries.js';
import type { Host, Instructions } from './host.js';
import { profiles } from './profiles.js';

const slash = (skill: string) => `/${skill}`;
const agentsFile: Instructions = { path: 'AGENTS.md' };
const mcpServers = { format: 'json', table: 'mcpServers' } as const;
const both: ('skill' | 'server')[] = ['skill', 'server'];

export const claude: Host = {
  id: 'claude',
  name: 'Claude Code',
  detect: { paths: ['{claude}'] },
  skills: { user: ['{claude}/skills'], project: ['.claude/skills'] },
  profile: profiles.claude,
  targets: ['claude'],
  invoke: (skill) => `/${profiles.claude.loadedName?.(skill)}`,
  mcp: {
    ...mcpServers,
    user: ['{claudeState}/.claude.json'],
    project: ['.mcp.json'],
    style: styles.claude,
    tolerates: 'nothing',
  },
  instructions: {
    user: { path: '{claude}/rules/<name>.md' },
    project: {
      path: '.claude/rules/<name>.md',
      also: ['AGENTS.md'],
      unless: ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'],
    },
  },
  trust: { project: ['server'] },
};

export const hosts: Host[] = [
  claude,
  {
    id: 'codex',
    name: 'Codex',
    detect: { paths: ['{codex}'] },
    skills: { user: ['~/.agents/skills', '{codex}/skills'], project: ['.agents/skills', '.codex/skills'] },
    targets: ['codex', 'universal'],
    invoke: (skill) => `$${skill}`,
    mcp: {
      user: ['{codex}/config.toml'],
      project: ['.codex/config.toml'],
      format: 'toml',
      table: 'mcp_servers',
      style: styles.codex,
    },
    instructions: {
      user: { path: '{codex}/AGENTS.md', before: ['{codex}/AGENTS.override.md'] },
      project: { path: 'AGENTS.md', before: ['AGENTS.override.md'], limit: 32 * 1024 },
    },
    trust: { project: ['server'] },
  },
  {
    id: 'gemini',
    name: 'Gemini CLI',
    // Other programs make ~/.gemini too.
    detect: { programs: ['gemini'] },
    skills: {
      user: ['{geminiHome}/.agents/skills', '{geminiHome}/.gemini/skills'],
      project: ['.agents/skills', '.gemini/skills'],
    },
    targets: ['gemini', 'universal'],
    invoke: slash,
    commands: { user: '{geminiHome}/.gemini/commands', project: '.gemini/commands', hide: ['skills', 'disabled'] },
    mcp: {
      ...mcpServers,
      user: ['{geminiHome}/.gemini/settings.json'],
      project: ['.gemini/settings.json'],
      style: styles.gemini,
      tolerates: 'comments',
    },
    instructions: { user: { path: '{geminiHome}/.gemini/GEMINI.md' }, project: { path: 'GEMINI.md' } },
    trust: { user: ['server'], project: both },
  },
  {
    id: 'copilot',
    name: 'Copilot',
    detect: { paths: ['{copilot}'], programs: ['copilot', 'code'] },
    skills: {
      user: ['{copilot}/skills', '{copilotShared}/skills'],
      project: ['.github/skills', '.agents/skills', '.claude/skills'],
    },
    profile: profiles.copilot,
    targets: ['copilot', 'vscode', 'universal'],
    invoke: (skill) => `/${profiles.copilot.loadedName?.(skill)}`,
    mcp: {
      ...mcpServers,
      user: ['{copilot}/mcp-config.json'],
      project: ['.mcp.json', '.github/mcp.json'],
      firstOnly: true,
      style: styles.copilot,
    },
    instructions: {
      user: { path: '{copilot}/copilot-instructions.md' },
      project: {
        path: '.github/instructions/<name>.instructions.md',
        frontmatter: () => ({ applyTo: '**' }),
        also: ['AGENTS.md', '.claude/rules/<name>.md', 'GEMINI.md'],
        reuses: true,
      },
    },
    trust: { project: ['server'] },
  },
  {
    id: 'cursor',
    name: 'Cursor',
    detect: { paths: ['~/.cursor'] },
    skills: {
      user: ['~/.cursor/skills', '~/.agents/skills', '~/.claude/skills', '~/.codex/skills'],
      project: ['.cursor/skills', '.agents/skills', '.claude/skills', '.codex/skills'],
    },
    profile: profiles.cursor,
    targets: ['cursor', 'universal'],
    invoke: slash,
    mcp: { ...mcpServers, user: ['~/.cursor/mcp.json'], project: ['.cursor/mcp.json'], style: styles.cursor },
    instructions: {
      project: {
        path: '.cursor/rules/<name>.mdc',
        frontmatter: (description) => ({ description, alwaysApply: true }),
        also: ['AGENTS.md'],
      },
    },
  },
  {
    id: 'opencode',
    name: 'OpenCode',
    detect: { paths: ['{config}/opencode'] },
    skills: {
      user: ['{config}/opencode/skills', '~/.agents/skills', '~/.claude/skills', '$OPENCODE_CONFIG_DIR/skills'],
      project: ['.opencode/skills', '.agents/skills', '.claude/skills'],
    },
    profile: profiles.opencode,
    ignoresUserOnly: true,
    targets: ['universal'],
    invoke: slash,
    mcp: {
      user: ['{config}/opencode/opencode.json', '{config}/opencode/opencode.jsonc'],
      project: ['opencode.json', 'opencode.jsonc'],
      format: 'json',
      table: 'mcp',
      style: styles.opencode,
      seed: '{\n  "$schema": "https://opencode.ai/config.json"\n}\n',
    },
    instructions: {
      user: {
        path: '{config}/opencode/AGENTS.md',
        before: ['$OPENCODE_CONFIG_DIR/AGENTS.md'],
        after: ['~/.claude/CLAUDE.md'],
      },
      project: { path: 'AGENTS.md', after: ['CLAUDE.md'] },
    },
  },
  {
    id: 'antigravity',
    name: 'Antigravity',
    detect: { paths: ['~/.gemini/config'], programs: ['agy'] },
    skills: { user: ['~/.gemini/config/skills'], project: ['.agents/skills'] },
    profile: profiles.antigravity,
    targets: ['antigravity', 'universal'],
    invoke: slash,
    mcp: {
      ...mcpServers,
      user: ['~/.gemini/config/mcp_config.json'],
      project: ['.agents/mcp_config.json'],
      style: styles.antigravity,
    },
    instructions: { user: { path: '~/.gemini/GEMINI.md' }, project: agentsFile },
  },
  {
    id: 'kimi',
    name: 'Kimi Code',
    detect: { paths: ['{kimi}'] },
    skills: { user: ['{kimi}/skills', '~/.agents/skills'], project: ['.kimi-code/skills', '.agents/skills'] },
    profile: profiles.kimi,
    targets: ['kimi', 'universal'],
    invoke: (skill) => `/skill:${skill}`,
    mcp: { ...mcpServers, user: ['{kimi}/mcp.json'], project: ['.kimi-code/mcp.json'], style: styles.kimi },
    instructions: { user: { path: '{kimi}/AGENTS.md' }, project: agentsFile },
    trust: { project: ['server'] },
  },
  {
    id: 'windsurf',
    name: 'Devin (Windsurf)',
    detect: { paths: ['{roaming}/devin', '~/.codeium/windsurf'] },
    skills: { user: ['~/.config/devin/skills', '~/.agents/skills'], project: ['.devin/skills', '.agents/skills'] },
    targets: ['universal'],
    invoke: slash,
    mcp: {
      ...mcpServers,
      user: ['{roaming}/devin/mcp_config.json', '~/.codeium/windsurf/mcp_config.json'],
      project: ['.devin/mcp_config.json'],
      style: styles.windsurf,
    },
    instructions: { project: agentsFile },
  },
  {
    id: 'zed',
    name: 'Zed',
    detect: { paths: ['{zed}'] },
    skills: { user: ['~/.agents/skills'], project: ['.agents/skills'] },
    targets: ['universal'],
    invoke: slash,
    mcp: {
      user: ['{zed}/settings.json'],
      project: ['.zed/settings.json'],
      format: 'json',
      table: 'context_servers',
      style: styles.plain,
    },
    instructions: {
      user: { path: '{zed}/AGENTS.md' },
      project: {
        path: 'AGENTS.md',
        before: [
          '.rules',
          '.cursorrules',
          '.windsurfrules',
          '.clinerules',
          '.github/copilot-instructions.md',
          'AGENT.md',
        ],
        after: ['CLAUDE.md', 'GEMINI.md'],
      },
    },
    trust: { project: both },
  },
  {
    id: 'cline',
    name: 'Cline',
    detect: { paths: ['~/.cline'] },
    skills: {
      user: ['~/.cline/skills', '~/.agents/skills'],
      project: ['.cline/skills', '.agents/skills', '.claude/skills', '.clinerules/skills'],
    },
    targets: ['universal'],
    invoke: slash,
    mcp: {
      ...mcpServers,
      user: ['~/.cline/data/settings/cline_mcp_settings.json'],
      style: styles.cline,
      tolerates: 'nothing',
      byHand: '~/.cline/data/settings/cline_mcp_settings.json',
    },
    instructions: { user: { path: '~/.agents/AGENTS.md' }, project: agentsFile },
  },
  {
    id: 'roo',
    name: 'Roo Code',
    detect: { paths: ['~/.roo'] },
    skills: { user: ['~/.roo/skills', '~/.agents/skills'], project: ['.roo/skills', '.agents/skills'] },
    targets: ['universal'],
    invoke: slash,
    mcp: {
      ...mcpServers,
      project: ['.roo/mcp.json'],
      style: styles.roo,
      tolerates: 'nothing',
      byHand: 'mcp_settings.json, which Edit Global MCP opens',
    },
    instructions: { user: { path: '~/.roo/rules/<name>.md' }, project: agentsFile },
  },
  {
    id: 'amp',
    name: 'Amp',
    detect: { paths: ['~/.config/amp'] },
    skills: {
      user: ['~/.config/amp/skills', '~/.agents/skills', '~/.claude/skills', '~/.config/agents/skills'],
      project: ['.agents/skills', '.claude/skills'],
    },
    targets: ['universal'],
    mcp: {
      user: ['~/.config/amp/settings.json', '~/.config/amp/settings.jsonc'],
      project: ['.amp/settings.json', '.amp/settings.jsonc'],
      format: 'json',
      table: 'amp.mcpServers',
      style: styles.amp,
    },
    instructions: { project: agentsFile },
  },
  {
    id: 'junie',
    name: 'Junie',
    detect: { paths: ['~/.junie'] },
    skills: { user: ['~/.junie/skills', '~/.agents/skills'], project: ['.junie/skills', '.agents/skills'] },
    targets: ['universal'],
    invoke: slash,
    mcp: { ...mcpServers, user: ['~/.junie/mcp/mcp.json'], project: ['.junie/mcp/mcp.json'], style: styles.plain },
    instructions: { project: { path: 'AGENTS.md', before: ['.junie/AGENTS.md'] } },
    trust: { project: ['skill'] },
  },
  {
    id: 'goose',
    name: 'Goose',
    detect: { paths: ['{goose}'] },
    skills: {
      user: ['~/.agents/skills', '~/.claude/skills'],
      project: ['.agents/skills', '.claude/skills', '.goose/skills'],
    },
    targets: ['universal'],
    invoke: (skill) => `/skills ${skill}`,
    mcp: { format: 'yaml', table: 'extensions', style: styles.goose, byHand: '{goose}/config.yaml' },
    instructions: { project: agentsFile },
  },
  {
    id: 'letta',
    name: 'Letta Code',
    detect: { paths: ['~/.letta'] },
    skills: { user: ['~/.letta/skills'], project: ['.agents/skills', '.skills'] },
    targets: ['universal'],
    mcp: { ...mcpServers, style: styles.plain, byHand: "your agent's MCP servers" },
    instructions: {},
  },
  {
    id: 'claude-desktop',
    name: 'Claude Desktop',
    detect: { paths: ['{claudeDesktop}'] },
    skills: {},
    targets: [],
    mcp: { ...mcpServers, user: ['{claudeDesktop}/claude_desktop_config.json'], style: styles.claudeDesktop },
    instructions: {},
  },
  {
    id: 'agents-md',
    name: 'Any host that reads AGENTS.md',
    detect: {},
    skills: { project: ['.agents/skills'] },
    targets: ['universal'],
    instructions: { project: agentsFile },
  },
];

/** Stands for every detected host, and owns those of its two skills folders that none of them reads. */
export const allHosts = 'all';

export const hostIds: readonly string[] = [...hosts.map(({ id }) => id), allHosts];

export function checkHostIds(ids: readonly string[]): void {
  const unknown = ids.find((id) => !hostIds.includes(id));
  if (unknown !== undefined) throw new UsageError(`\`${unknown}\` is not a host. ${suggest(unknown, hostIds)}`);
}
