import type { Route } from './api/release.js';
import type { Diagnostic } from './diagnostic.js';
import type { Checked, Feature, Support } from './features.js';
import type { Manifest, Project } from './project.js';
import type { Tree } from './tree.js';

/** What we emit for one host. */
export interface Target {
  id: string;
  /** The program's name, as users know it. */
  host: string;
  checked: Checked;
  supports: Record<Feature, Support>;
  /** What the host spends on skills, in characters, where it has a limit. */
  budget?: { listing?: number; description?: number; body?: number; sendsDescriptions?: false };
  /** How `pack` archives the bundle: whole, or each top-level folder as a zip (kept as its wrapper) or an `.mcpb`. */
  archive: 'tar.gz' | 'zip' | 'mcpb';
  /** Whether the host installs from git, so that `publish` gives the target a branch. */
  branch: boolean;
  /** The ways to install the bundle, the best one first. */
  routes(origin: Origin): Route[];
  /** The one file or folder at the repository's root that makes its plain URL install the bundle at `bundlePath`. */
  root?: { path: string; files(project: Project, bundlePath: string, bundle: Omit<Bundle, 'target'>): Tree };
  emit(project: Project): Emission;
}

/** Where a bundle can be had. */
export interface Origin extends Pick<Manifest, 'name' | 'version'> {
  marketplace: string;
  /** The repository's URL, with no credentials in it. */
  url?: string;
  /** Whether the repository's plain URL is installable. */
  fromRoot: boolean;
}

export interface Emission {
  /** Empty when the target has nothing to carry. */
  tree: Tree;
  contents: Contents;
  /** As the manifest has it; `publish` knows the real URL. */
  origin: Origin;
  diagnostics: Diagnostic[];
}

/** What the host should load from a bundle, by the names that it will use, less any plugin prefix. */
export interface Contents {
  skills: { name: string; description: string; userOnly: boolean; path: string }[];
  /** Commands that have a file of their own, beside or instead of a skill. */
  commands: { name: string; path: string }[];
  agents: { name: string; path: string }[];
  servers: string[];
  /** The host's own names of the events that have a hook. */
  hookEvents: string[];
  instructions: boolean;
}

export interface Bundle extends Omit<Emission, 'diagnostics'> {
  target: Target;
}
