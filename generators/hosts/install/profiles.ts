import type { Project } from '../../model/project.js';
import { antigravityProfile } from '../../targets/antigravity.js';
import { claudeProfile } from '../../targets/claude.js';
import { copilotProfile } from '../../targets/copilot.js';
import { cursorProfile } from '../../targets/cursor.js';
import { kimiProfile } from '../../targets/kimi.js';
import { claudeSafe } from '../../targets/shared/mcp-names.js';
import type { Profile } from '../../targets/shared/profile.js';
import { limitDescription } from '../../targets/shared/skill-rules.js';
import { universalProfile } from '../../targets/universal.js';

/** Outside a plugin there is no plugin root, no agent, and no prefix on an invocation or a tool. */
function direct(profile: Profile, changes: Partial<Profile> = {}): Profile {
  const dialect = { ...profile.dialect, pluginRoot: undefined };
  return { ...profile, layout: 'workspace', dialect, agentPath: undefined, setupPage: false, ...changes };
}

const neutral = direct(universalProfile, {
  host: 'a host that reads this folder',
  eachSkill: (skill, frontmatter, draft) =>
    limitDescription(skill, frontmatter, 1024, 'warning', 'some hosts drop the skill', draft),
});

const slash = (skill: string) => `/${skill}`;

export const profiles = {
  neutral,
  claude: direct(claudeProfile, {
    invoke: slash,
    tool: (server, tool) => `mcp__${claudeSafe(server)}__${claudeSafe(tool)}`,
  }),
  copilot: direct(copilotProfile, { invoke: slash }),
  cursor: direct(cursorProfile),
  kimi: direct(kimiProfile),
  antigravity: direct(antigravityProfile),
  opencode: direct(neutral, {
    host: 'OpenCode',
    // It fills in arguments only when the user types the skill, so markers are what holds both ways.
    dialect: { dollar: 'no-escape' },
    openaiPolicy: undefined,
    invoke: slash,
    tool: (server, tool) => claudeSafe(`${server}_${tool}`),
  }),
};

/** Neutral wording for a folder that Claude Code reads beside others: it keeps Claude's keys, and the escapes that it needs. */
export function neutralWithClaude({ origin }: Project): Profile {
  const meansInlineShell = ['hostpack', 'claude', 'folder'].includes(origin);
  const dialect = { dollar: 'always', runs: meansInlineShell ? undefined : 'claude' } as const;
  return { ...neutral, host: claudeProfile.host, keys: undefined, dialect };
}
