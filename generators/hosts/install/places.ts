import { posix, win32 } from 'node:path';
import type { ScopeKind } from '../../model/api/install.js';
import { lookUp } from '../../model/data.js';
import type { Machine } from '../../model/machine.js';
import { below, isWithin } from '../../model/paths.js';
import type { Host, Template } from './host.js';

/** The user's own setup, or one project. */
export interface Scope {
  kind: ScopeKind;
  /** The home folder or the project, with its links resolved. */
  root: string;
  machine: Machine;
}

type Base = Template[] | Partial<Record<NodeJS.Platform, Template[]>> | ((machine: Machine) => Template[]);

/** The folders that a variable or the system moves. The first path whose variables are set holds; Linux is the default. */
const bases: Record<string, Base> = {
  config: ['$XDG_CONFIG_HOME', '~/.config'],
  appData: ['$APPDATA', '~/AppData/Roaming'],
  localAppData: ['$LOCALAPPDATA', '~/AppData/Local'],
  roaming: { linux: ['~/.config'], win32: ['{appData}'] },
  claude: ['$CLAUDE_CONFIG_DIR', '~/.claude'],
  claudeState: ['$CLAUDE_CONFIG_DIR', '~'],
  codex: ['$CODEX_HOME', '~/.codex'],
  geminiHome: ['$GEMINI_CLI_HOME', '~'],
  copilot: ['$COPILOT_HOME', '~/.copilot'],
  // Once its home has moved, Copilot stops reading ~/.agents.
  copilotShared: (machine) => (expand('{copilot}', machine) === expand('~/.copilot', machine) ? ['~/.agents'] : []),
  kimi: ['$KIMI_CODE_HOME', '~/.kimi-code'],
  zed: { linux: ['{config}/zed'], darwin: ['~/.config/zed'], win32: ['{appData}/Zed'] },
  goose: { linux: ['{config}/goose'], win32: ['{appData}/Block/goose/config'] },
  claudeDesktop: {
    linux: ['{config}/Claude'],
    darwin: ['~/Library/Application Support/Claude'],
    win32: ['{claudePackage}/LocalCache/Roaming/Claude', '{appData}/Claude'],
  },
  claudePackage(machine) {
    const names = machine.namesIn(expand('{localAppData}/Packages', machine) ?? '');
    return names.filter((name) => name.startsWith('Claude_')).map((name) => `{localAppData}/Packages/${name}`);
  },
  hostpack: {
    linux: ['$XDG_DATA_HOME/hostpack', '~/.local/share/hostpack'],
    darwin: ['$XDG_DATA_HOME/hostpack', '~/Library/Application Support/hostpack'],
    win32: ['{localAppData}/hostpack'],
  },
};

/** A user-scope template as a path. Anything else comes back as it is. */
export function expand(template: Template, machine: Machine): string | undefined {
  const [start, variable, name] = /^(?:~|\$(\w+)|\{(\w+)\})/.exec(template) ?? [];
  if (start === undefined) return template;
  let folder: string | undefined = machine.home;
  if (variable) {
    const value = machine.env[variable];
    // A relative XDG folder is to be ignored; hosts take their own from the current folder.
    const isUsable = value && (!variable.startsWith('XDG_') || win32.isAbsolute(value));
    folder = isUsable ? machine.resolve(value) : undefined;
  } else if (name) {
    const base = lookUp(bases, name) ?? [];
    const choices =
      typeof base === 'function' ? base(machine) : Array.isArray(base) ? base : (base[machine.platform] ?? base.linux);
    folder = choices?.map((choice) => expand(choice, machine)).find(Boolean);
  }
  return folder && posix.join(folder, template.slice(start.length));
}

/** The real paths of templates, without repeats: two that a link joins are one place. */
export function placesOf(templates: readonly Template[] | undefined, scope: Scope, bundle = ''): string[] {
  const paths = (templates ?? []).flatMap((template) => {
    const named = template.replace('<name>', () => bundle);
    const path = scope.kind === 'user' ? expand(named, scope.machine) : posix.join(scope.root, named);
    if (path === undefined) return [];
    // A link in the place of a file of our own is the user's, and is not written through.
    const isOwnFile = named !== template;
    const real = scope.machine.resolve(isOwnFile ? posix.dirname(path) : path);
    return isOwnFile ? posix.join(real, posix.basename(path)) : real;
  });
  return [...new Set(paths)];
}

export function placeOf(template: Template, scope: Scope, bundle?: string): string {
  return placesOf([template], scope, bundle)[0] ?? '';
}

/** Holds backups, the lock, and the user scope's receipt and bundled files. */
export function hostpackFolder(machine: Machine): string {
  return machine.resolve(expand('{hostpack}', machine) ?? '');
}

const ownFolder = { user: '{hostpack}', project: '.hostpack' };

export function receiptPath(scope: Scope): string {
  return `${placeOf(ownFolder[scope.kind], scope)}/receipt.json`;
}

/** Where the files that a bundle's servers and skills need are kept. */
export function bundleFolder(scope: Scope, bundle: string): string {
  return placeOf(`${ownFolder[scope.kind]}/bundles/<name>`, scope, bundle);
}

/** The skills folder that belongs to no host. */
export function neutralFolder(scope: Scope): string {
  return placeOf(scope.kind === 'user' ? '~/.agents/skills' : '.agents/skills', scope);
}

export function skillFolders(host: Host, scope: Scope): string[] {
  return placesOf(host.skills[scope.kind], scope);
}

export function hasScope(host: Host, kind: ScopeKind): boolean {
  return (host.skills[kind] ?? host.mcp?.[kind]) !== undefined;
}

/** `ours` are the paths that installs made, which are no sign of a host unless they have gained something else. */
export function isPresent({ detect }: Host, machine: Machine, ours: ReadonlySet<string>): boolean {
  const isSign = (template: Template) => {
    const path = machine.resolve(expand(template, machine) ?? '');
    if (!machine.has('folder', path)) return false;
    return !ours.has(path) || machine.namesIn(path).some((name) => !ours.has(`${path}/${name}`));
  };
  return Boolean(detect.paths?.some(isSign) || detect.programs?.some(machine.hasProgram));
}

/** A path as people write it: from the project's folder, or from `~`. */
export function shown(path: string, { kind, root, machine }: Scope): string {
  if (kind === 'project' && isWithin(root, path)) return below(root, path) || '.';
  return isWithin(machine.home, path) ? `~/${below(machine.home, path)}` : path;
}
