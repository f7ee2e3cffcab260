import type { Position } from './diagnostic.js';
import type { Server, Setting } from './server.js';
import type { Text } from './text.js';
import type { FileData, Tree } from './tree.js';

export type Data = Record<string, unknown>;

/** A source, validated and host-neutral, with positions kept. Paths are relative to the source. */
export interface Project {
  manifest: Manifest;
  /** The format that the source is written in: a target's id, `hostpack`, or `folder` for bare skills. */
  origin: string;
  /** Skills and commands, by name. */
  skills: Skill[];
  agents: Agent[];
  hooks: Hook[];
  instructions?: Document;
  servers: Server[];
  settings: Setting[];
  /** Everything else; it ships at the root of plugin bundles. */
  files: Map<string, SupportFile>;
  /** What the author wrote for one host, by target id. It wins over translation. */
  native: Record<string, Native>;
  /** Every file that ships somewhere. */
  paths: ReadonlySet<string>;
}

export interface Manifest {
  at: Position;
  name: string;
  version: string;
  /** False when the source has no version and `version` is our default. */
  versionDeclared: boolean;
  description: string;
  license?: string;
  repository?: string;
  homepage?: string;
  keywords?: string[];
  author?: { name: string; email?: string; url?: string };
  /** Absent when every target is built by default. */
  targets?: string[];
  installFromRoot: boolean;
  allow: { code: string; path?: string }[];
}

/** A Markdown file whose body a model reads. */
export interface Document {
  file: string;
  /** Strings in a template's frontmatter are `Text` values. */
  frontmatter: Data;
  /** Where each top-level frontmatter key stands. */
  positions: Record<string, Position>;
  body: Text;
  /** Frontmatter to merge in, by target id. */
  overrides: Record<string, Data>;
  /** The only targets that it ships to. */
  targets?: string[];
}

export interface Skill extends Document {
  name: string;
  kind: 'skill' | 'command';
  /** Empty for a lone SKILL.md at the root; absent for a command. */
  folder?: string;
  /** By path inside the skill's folder. */
  files: Map<string, SupportFile>;
  /** The author's `agents/openai.yaml`, parsed. */
  openai?: Data;
  /** A command as its own host reads it. */
  original?: SupportFile;
}

export interface Agent extends Document {
  name: string;
  /** The agent as its own host reads it. */
  original?: SupportFile;
}

export interface SupportFile {
  file: string;
  data: FileData;
  /** Kept only for a template, and for Markdown whose links may have to follow a move. */
  text?: Text;
}

/** One handler of one event, in Claude Code's terms. */
export interface Hook {
  at: Position;
  event: string;
  matcher?: string;
  /** `type`, `command`, `timeout` in seconds, and whatever else the author wrote. */
  handler: Data;
  /** The program named by the `#!` line of the bundled script that the command starts with. */
  interpreter?: string;
}

export interface Native {
  /** Merged into the target's manifest. */
  manifest: Data;
  marketplaceName?: string;
  /** Files that go to this target alone, under their own paths. */
  files: Tree;
  /** The parts that those files and manifest keys stand in for. */
  replaces: ReadonlySet<'hooks' | 'servers' | 'instructions'>;
}
