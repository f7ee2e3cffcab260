import { shellWord } from '../../formats/shell.js';
import type { Origin, Route } from '../../model/target.js';

export function branchOf(target: string): string {
  return `dist/${target}`;
}

export function archiveName({ name, version }: Pick<Origin, 'name' | 'version'>, target: string): string {
  return `${name}-${target}-${version}.tar.gz`;
}

/** `owner/repo`, for a repository on GitHub. */
export function githubPath(url: string | undefined): string | undefined {
  return /^(?:https?:\/\/|git@|ssh:\/\/git@|git\+https:\/\/)?(?:www\.)?github(?:\.com[/:]|:)([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(
    url ?? '',
  )?.[1];
}

/** Installers take an address that does not end in `.git` for a web page or a file. */
export function cloneUrl(url: string): string {
  const path = githubPath(url);
  return path ? `https://github.com/${path}.git` : url.replace(/^git\+/, '').replace(/(\.git)?\/?$/, '.git');
}

export interface Installer {
  /** The lines that install from `source`, which is already quoted. */
  install(source: string): string[];
  update: string[];
  /** How a branch is named after the URL, when not with `#`. */
  ref?: '--ref';
  /** Whether the target keeps a file at the repository's root. */
  hasRoot: boolean;
}

/** The routes of a host that installs from git and from a folder. */
export function installerRoutes(
  target: string,
  { url, fromRoot }: Origin,
  { install, update, ref, hasRoot }: Installer,
): Route[] {
  const folder: Route = { from: 'folder', install: install('./'), update: [] };
  if (url === undefined) return [folder];
  const clone = cloneUrl(url);
  const branch = ref ? `${shellWord(clone)} ${ref} ${branchOf(target)}` : shellWord(`${clone}#${branchOf(target)}`);
  const root: Route[] =
    fromRoot && hasRoot ? [{ from: 'root', install: install(shellWord(githubPath(url) ?? clone)), update }] : [];
  return [...root, { from: 'branch', install: install(branch), update }, folder];
}

/** For Claude Code and Copilot, whose commands differ only in the program. */
export function marketplaceRoutes(program: string, origin: Origin, target = program, hasRoot = true): Route[] {
  const plugin = `${origin.name}@${origin.marketplace}`;
  return installerRoutes(target, origin, {
    install: (source) => [`${program} plugin marketplace add ${source}`, `${program} plugin install ${plugin}`],
    update: [`${program} plugin marketplace update ${origin.marketplace}`, `${program} plugin update ${plugin}`],
    hasRoot,
  });
}

export function codexRoutes(origin: Origin, target: string, hasRoot: boolean): Route[] {
  return installerRoutes(target, origin, {
    install: (source) => [
      `codex plugin marketplace add ${source}`,
      `codex plugin add ${origin.name}@${origin.marketplace}`,
    ],
    update: [`codex plugin marketplace upgrade ${origin.marketplace}`],
    ref: '--ref',
    hasRoot,
  });
}

/** Run in the workspace. `-k` keeps every file that is already there. */
export function unpackRoute(origin: Origin, target: string): Route {
  return { from: 'archive', install: [`tar -xzkf ${shellWord(archiveName(origin, target))}`], update: [] };
}

export function manualRoute(from: Route['from'], ...install: string[]): Route {
  return { from, install, update: [], manual: true };
}
