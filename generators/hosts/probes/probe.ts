import type { Conversation, Environment, Exit } from '../../model/program.js';
import type { Origin } from '../../model/target.js';
import type { Model } from './model.js';

export interface RunOptions {
  env?: Environment;
  cwd?: string;
  input?: string;
}

/** A scratch home and project folder in which hosts run, with a stand-in for their model. */
export interface Sandbox {
  home: string;
  workspace: string;
  model: Model;
  modelUrl: string;
  start(program: string, args: readonly string[], options?: RunOptions): Conversation;
  run(program: string, args: readonly string[], options?: RunOptions): Promise<Exit>;
}

export interface Installation extends Pick<Origin, 'name' | 'marketplace'> {
  /** The bundle, on disk. */
  folder: string;
}

export interface LoadedPart {
  name: string;
  /** Absent where the host does not tell. */
  description?: string;
}

/** What a host says that it loaded from one bundle, by name, less any prefix. A list is absent where it has no such part. */
export interface Loaded {
  /** The folder that the host reads the plugin from. */
  root?: string;
  skills: LoadedPart[];
  commands?: LoadedPart[];
  agents?: LoadedPart[];
  hooks?: { event: string; command?: string }[];
  /** `problem` is the host's reason why it could not connect. */
  servers?: { name: string; problem?: string }[];
  /** What reached the model, when the host took a turn. */
  sent?: string;
  /** What the host says that it failed to load, in its own words. */
  errors: string[];
}

/** The files of a plugin in which a host looks for servers and hooks. */
export interface PluginLayout {
  manifest: string;
  marketplace?: string;
  /** Read without being named in the manifest. */
  servers?: string;
  /** Whether hooks/hooks.json is read even when the manifest has `hooks`. */
  hooksAdd: boolean;
}

/** How to install a bundle in one host, and how to ask what it loaded. Neither invokes a skill, command or agent. */
export interface Probe {
  target: string;
  program: string;
  /** The npm package that holds the program. */
  package: string;
  /** Absent for a program that only copies files. */
  layout?: PluginLayout;
  /** Returns what the installer printed. */
  install(sandbox: Sandbox, bundle: Installation): Promise<string>;
  ask(sandbox: Sandbox, bundle: Installation): Promise<Loaded>;
  /** More of the host's words, worth a further run only once something is missing. */
  explain?(sandbox: Sandbox, bundle: Installation): Promise<string[]>;
}
