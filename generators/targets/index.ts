import type { Target } from '../model/target.js';
import { agentPlugins } from './agent-plugins.js';
import { antigravity } from './antigravity.js';
import { claude } from './claude.js';
import { claudeAi } from './claude-ai.js';
import { claudeDesktop } from './claude-desktop.js';
import { codex } from './codex.js';
import { copilot } from './copilot.js';
import { cursor } from './cursor.js';
import { gemini } from './gemini.js';
import { kimi } from './kimi.js';
import { universal } from './universal.js';
import { vscode } from './vscode.js';

export const targets: readonly Target[] = [
  claude,
  gemini,
  codex,
  vscode,
  universal,
  copilot,
  cursor,
  agentPlugins,
  antigravity,
  kimi,
  claudeAi,
  claudeDesktop,
];

export const targetIds: readonly string[] = targets.map(({ id }) => id);
