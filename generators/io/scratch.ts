import { spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fs from 'fs-extra';
import { pathBelow } from './real-path.js';
import { killProcess } from './spawn.js';

interface Running {
  pid: number;
  parent: number;
  cwd: string;
}

const inUse = new Set<string>();

/** For when this process ends early, as on a broken pipe. */
function abandonAll(): void {
  for (const folder of inUse) {
    endProcessesIn(folder);
    removeScratch(folder);
  }
}

/** A new private folder, by its real path, since that is how programs report their place. */
export function makeScratch(label: string, parent = tmpdir()): string {
  const folder = fs.realpathSync.native(fs.mkdtempSync(join(parent, `hostpack-${label}-`)));
  if (inUse.size === 0) process.on('exit', abandonAll);
  inUse.add(folder);
  return folder;
}

export function removeScratch(folder: string): void {
  inUse.delete(folder);
  if (inUse.size === 0) process.off('exit', abandonAll);
  fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

const stopSignals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Gives `work` a scratch folder, which goes even when a signal ends the process. */
export async function withScratch<T>(label: string, work: (folder: string) => Promise<T>): Promise<T> {
  let folder: string | undefined;
  function release(): void {
    if (folder) removeScratch(folder);
    for (const signal of stopSignals) process.off(signal, stop);
  }
  function stop(signal: NodeJS.Signals): void {
    // A program that listens for the signal decides for itself whether to end.
    if (process.listenerCount(signal) > 1) return;
    release();
    process.kill(process.pid, signal);
  }
  for (const signal of stopSignals) process.prependListener(signal, stop);
  try {
    folder = makeScratch(label);
    return await work(folder);
  } finally {
    release();
  }
}

export const pathExists: (path: string) => boolean = fs.pathExistsSync;

/**
 * Ends the processes that work in a scratch folder, and their descendants. Hosts start servers and hooks in process
 * groups of their own, which outlive a host that crashes.
 */
export function endProcessesIn(folder: string): void {
  const running = process.platform === 'linux' ? fromProc() : process.platform === 'win32' ? [] : fromLsof();
  const ours = new Set(running.filter(({ cwd }) => cwd && pathBelow(folder, cwd) !== undefined).map(({ pid }) => pid));
  for (const pid of ours) for (const other of running) if (other.parent === pid) ours.add(other.pid);
  for (const pid of ours) killProcess(pid);
}

function fromProc(): Running[] {
  return fs.readdirSync('/proc').flatMap((name) => {
    if (!/^\d+$/.test(name)) return [];
    try {
      const parent = Number(/^PPid:\s*(\d+)/m.exec(fs.readFileSync(`/proc/${name}/status`, 'utf8'))?.[1]);
      return { pid: Number(name), parent, cwd: fs.readlinkSync(`/proc/${name}/cwd`) };
    } catch {
      // It has ended, or is another user's.
      return [];
    }
  });
}

function fromLsof(): Running[] {
  const args = ['-a', '-d', 'cwd', '-u', String(process.getuid?.()), '-FpRn'];
  const listing = spawnSync('lsof', args, { encoding: 'utf8', timeout: 10_000 }).stdout ?? '';
  return [...listing.matchAll(/^p(\d+)\nR(\d+)\n(?:f.*\n)?n(.*)$/gm)].map(([, pid, parent, cwd = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    cwd,
  }));
}
