import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import spawn from 'cross-spawn';
import { Refusal } from '../model/diagnostic.js';
import type { Environment } from '../model/program.js';

export function isGitUrl(source: string): boolean {
  return /^(git\+)?(https?|ssh|git|file):\/\/|^[\w.-]+@[\w.-]+:/i.test(source);
}

/** Text without the name and password, or the query, that a URL in it may carry. */
export function withoutCredentials(text: string): string {
  return text.replace(/(:\/\/)[^/\s]*@/g, '$1').replace(/(:\/\/[^\s?]*)\?[^\s#']*/g, '$1');
}

/** Checks out `url`, or `url#ref`, below `parent`, in a folder that is named like the repository. */
export function clone(source: string, parent: string, environment: Environment): string {
  const [, url = '', ref = 'HEAD'] = /^(?:git\+)?([^#]*)(?:#(.+))?/s.exec(source) ?? [];
  const name = /([\w-][\w.-]*?)(?:\/?\.git)?\/*$/.exec(withoutCredentials(url))?.[1] ?? 'skills';
  const folder = join(parent, name);
  mkdirSync(folder);
  // A git hook that runs us has these set for its own repository.
  const env = { ...environment, GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
  // Bytes as they are on every system, and none of the user's hooks for a folder that they never see.
  const settings = ['-c', 'core.autocrlf=false', '-c', `core.hooksPath=${join(parent, '.no-hooks')}`];
  const failure = (...args: string[]) => {
    const { status, stderr, error } = spawn.sync('git', [...settings, ...args], { cwd: folder, env, encoding: 'utf8' });
    return status === 0 ? undefined : (error?.message ?? stderr.trim());
  };
  const fetch = (...options: string[]) => failure('fetch', '--quiet', ...options, '--', url, ref);
  const fetchLittle = () => {
    const reason = fetch('--depth=1');
    return reason?.includes('shallow') ? fetch() : reason;
  };
  const reason = failure('init', '--quiet') ?? fetchLittle() ?? failure('checkout', '--quiet', 'FETCH_HEAD');
  if (reason === undefined) return folder;
  throw new Refusal('clone-failed', {
    message: withoutCredentials(`git could not fetch ${source}: ${reason}`),
    fix: 'Check that `git clone` works with that URL. A branch, a tag or a full commit id goes after `#`.',
  });
}
