import type { Log } from '../../model/diagnostic.js';
import type { Data, Native, Project, Skill } from '../../model/project.js';
import type { Contents } from '../../model/target.js';
import type { FileData } from '../../model/tree.js';
import type { Dialect } from './dialect.js';

/** How a host takes skills: all that the shared emitters need to know about it. */
export interface Profile {
  /** The target id that `targets`, `overrides` and `{{#if (target …)}}` are matched with. */
  id: string;
  host: string;
  skillsFolder: string;
  /** A `plugin` has loose files at its root; a `workspace` has only skills; `apart`, each skill ships by itself. */
  layout: 'plugin' | 'workspace' | 'apart';
  dialect: Dialect;
  /** The frontmatter keys that the host accepts; absent when it takes any. */
  keys?: readonly string[];
  /** Those of them that it accepts and ignores. */
  ignores?: readonly string[];
  /** Whether values must have the types of the Agent Skills specification. */
  strictValues?: boolean;
  /** Whether Codex reads these skills, and so needs `agents/openai.yaml` to keep one from the model. */
  openaiPolicy?: 'enough' | 'also';
  /** Whether a skill that names a tool gets a page on adding the server, since none ships. */
  setupPage?: boolean;
  /** What the host does with a SKILL.md inside a skill, if that is a problem. */
  nestedSkills?: string;
  /** What the user types; `undefined` when there is nothing. */
  invoke?(skill: string, bundle: string): string | undefined;
  /** The name that the model sees for a server's tool. */
  tool?(server: string, tool: string, bundle: string): string;
  /** The name under which the host lists a skill, when it rewrites some. */
  loadedName?(skill: string): string;
  agentPath?(agent: string): string;
  /** Whether a skill ships as a command with no SKILL.md. */
  commandAlone?(skill: Skill, draft: Draft): boolean;
  /** Checks a skill against the host's rules, and adds what the host needs beside its folder. */
  eachSkill?(skill: Skill, frontmatter: Data, draft: Draft): void;
}

/** A bundle that is being put together. */
export interface Draft {
  project: Project;
  profile: Profile;
  native: Native;
  log: Log;
  tree: Map<string, FileData>;
  contents: Contents;
  /** Where a file or folder of the source lies in this bundle, if it ships. */
  locate(path: string): string | undefined;
  /** Whether the bundle has this skill or command. */
  has(skill: string): boolean;
}

export const specKeys = ['name', 'description', 'license', 'compatibility', 'metadata', 'allowed-tools'];
