import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { Refusal } from '../model/diagnostic.js';
import type { DiskEntry, Machine } from '../model/machine.js';
import type { Environment } from '../model/program.js';
import { bytesFile, hashOf } from '../model/tree.js';
import { realPath } from './real-path.js';
import { findProgram } from './spawn.js';

const mostLinks = 40;

export function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOTDIR') return undefined;
    throw error;
  }
}

export function readEntry(path: string): DiskEntry | undefined {
  const stats = statsOf(path);
  if (!stats || stats.isDirectory()) return undefined;
  if (stats.isSymbolicLink()) return { link: readlinkSync(path), hash: `link:${hashOf(readlinkSync(path))}` };
  if (stats.isFile())
    return { ...bytesFile(readFileSync(path), (stats.mode & 0o100) !== 0), mode: stats.mode & 0o7777 };
  throw new Refusal('io-failed', { message: `${path} is a pipe, a socket or a device.`, fix: 'Move it away.' });
}

/** Unlike `realPath`, this follows a link to a file that is not there yet, as dotfile managers leave them. */
export function followLinks(path: string): string {
  let links = 0;
  const follow = (absolute: string): string => {
    if (existsSync(absolute) || dirname(absolute) === absolute) return realPath(absolute);
    const here = join(follow(dirname(absolute)), basename(absolute));
    if (!statsOf(here)?.isSymbolicLink()) return here;
    if (++links > mostLinks)
      throw new Refusal('io-failed', { message: `The links at ${path} lead in a circle.`, fix: 'Remove one of them.' });
    return follow(resolve(dirname(here), readlinkSync(here)));
  };
  return follow(resolve(path)).replaceAll(sep, '/');
}

export function openMachine(env: Environment = process.env, platform = process.platform): Machine {
  return {
    platform,
    env,
    home: followLinks((platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir()),
    resolve: followLinks,
    kindOf(path) {
      const stats = statsOf(path);
      return (
        stats && (stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : stats.isSymbolicLink() ? 'link' : 'other')
      );
    },
    namesIn: (folder) => (statsOf(folder)?.isDirectory() ? readdirSync(folder).sort() : []),
    read: readEntry,
    hasProgram: (name) => findProgram(name, env) !== undefined,
  };
}
