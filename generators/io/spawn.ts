import { type ChildProcessWithoutNullStreams, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { PassThrough } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import spawn from 'cross-spawn';
import type { Conversation, Environment, Exit } from '../model/program.js';

const isWindows = process.platform === 'win32';
/** Characters kept of each stream, so that a program that prints without end cannot fill the memory. */
const outputLimit = 128 * 2 ** 20;

export function findProgram(name: string, { PATH = '', PATHEXT = '.EXE;.CMD' }: Environment): string | undefined {
  const endings = isWindows ? [...PATHEXT.split(';'), ''] : [''];
  const folders = PATH.split(delimiter).filter(Boolean);
  return folders.flatMap((folder) => endings.map((ending) => resolve(folder, name + ending))).find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function killProcess(pid: number): void {
  if (isWindows) spawnSync('taskkill', ['/pid', String(Math.abs(pid)), '/t', '/f']);
  else {
    try {
      process.kill(pid, 'SIGKILL');
    } catch {
      // It has ended by itself.
    }
  }
}

/** Starts a program in a process group of its own, with exactly this environment. The group ends when it does. */
export function startProgram(command: string, args: readonly string[], cwd: string, env: Environment): Conversation {
  const child = spawn(command, args, { cwd, env, detached: !isWindows, windowsHide: true });
  const { stdin, stdout, stderr } = child as ChildProcessWithoutNullStreams;
  const output = { stdout: '', stderr: '' };
  let isOver = false;
  const killGroup = () => !isOver && child.pid && killProcess(-child.pid);
  for (const [name, stream] of [['stdout', stdout] as const, ['stderr', stderr] as const]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      if (output[name].length < outputLimit) output[name] += text;
      else killGroup();
    });
  }
  // A program may end without reading its input.
  stdin.on('error', () => {});
  const unread = new PassThrough({ objectMode: true });
  stdout.on('data', (text) => unread.write(text)).on('close', () => unread.end());
  const chunks = unread[Symbol.asyncIterator]();
  const closed = new Promise((done) => child.on('close', done));

  async function exit(): Promise<Exit> {
    const [status, signal] = await once(child, 'exit').catch((error: Error) => {
      output.stderr += error.message;
      return [127, null];
    });
    if (!isWindows) killGroup();
    isOver = true;
    // A process that left the group may hold the pipes open for ever.
    await Promise.race([closed, setTimeout(2000, undefined, { ref: false })]);
    for (const stream of [stdout, stderr]) stream.destroy();
    return { status, signal, ...output };
  }

  const exited = exit();
  return {
    write: (text) => void stdin.write(text),
    read: async () => (await chunks.next()).value,
    finish(input = '') {
      stdin.end(input);
      return exited;
    },
    kill() {
      killGroup();
      return exited;
    },
  };
}
