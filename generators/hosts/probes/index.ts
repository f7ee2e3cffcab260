import { claude } from './claude.js';
import { codex } from './codex.js';
import { copilot } from './copilot.js';
import { gemini } from './gemini.js';
import type { Probe } from './probe.js';
import { skills } from './skills.js';

export const probes: readonly Probe[] = [claude, gemini, codex, copilot, skills];
