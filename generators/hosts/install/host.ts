import type { Format } from '../../formats/edit-config.js';
import type { ScopeKind } from '../../model/api/install.js';
import type { Data } from '../../model/project.js';
import type { Profile } from '../../targets/shared/profile.js';
import type { EntryStyle } from './entries.js';

/**
 * A path in the project, or one that starts with `~`, `$NAME` or a name from `bases` in places.ts. `<name>` is the
 * bundle's. A path whose variable is unset is left out.
 */
export type Template = string;

/** Where one program keeps things. */
export interface Host {
  id: string;
  name: string;
  /** It is present if one of these folders exists, or one of these programs is on PATH. */
  detect: { paths?: Template[]; programs?: string[] };
  /** Every folder that it reads skills from, its own first. */
  skills: Partial<Record<ScopeKind, Template[]>>;
  /** The wording for a folder that it has to itself. Absent for the neutral one. */
  profile?: Profile;
  /** The targets whose skills it gets, when a skill lists some. */
  targets: string[];
  /** What the user types; absent where only the model picks a skill. */
  invoke?(skill: string): string;
  /** Set for a host that shows the model every skill: a user-only one becomes a command, and is listed under `hide`. */
  commands?: Record<ScopeKind, Template> & { hide: string[] };
  /** Set for one that shows the model every skill, and has no way round that. */
  ignoresUserOnly?: boolean;
  mcp?: McpFile;
  instructions: Partial<Record<ScopeKind, Instructions>>;
  /** What it loads only in a folder that the user has trusted. */
  trust?: Partial<Record<ScopeKind, ('skill' | 'server')[]>>;
}

/** The files of a scope, the preferred one first. With none, the entry is printed for the user to add. */
export interface McpFile extends Partial<Record<ScopeKind, Template[]>> {
  format: Extract<Format, 'json' | 'toml'> | 'yaml';
  table: string;
  style: EntryStyle;
  /** What a JSON file may hold beyond plain JSON, where the host is known to refuse the rest. */
  tolerates?: 'nothing' | 'comments';
  /** Set when it reads only the first of the files that exists. */
  firstOnly?: boolean;
  /** What a new file starts as, so that the host has nothing to add to it. */
  seed?: string;
  /** Where a printed entry goes. */
  byHand?: string;
}

export interface Instructions {
  /** A file of our own if it holds `<name>`, and otherwise one that gets a block. */
  path: Template;
  frontmatter?(description: string): Data;
  /** The host reads only the first that exists of `before`, `path` and `after`. */
  before?: Template[];
  after?: Template[];
  /** Files of other hosts that it reads too, `unless` one of those exists. */
  also?: Template[];
  unless?: Template[];
  /** Set when `also` is certain enough to make `path` needless. */
  reuses?: boolean;
  /** The bytes that it reads of the file. */
  limit?: number;
}
