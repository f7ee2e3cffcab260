import { type ChildProcess, type ChildProcessWithoutNullStreams, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, closeSync, constants, createReadStream, openSync, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { PassThrough } from 'node:stream';
import { text as readText } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import spawn from 'cross-spawn';
import type { Conversation, Environment, Exit } from '../model/program.js';

interface Launch {
  cwd: string;
  env: Environment;
  log: string;
}

const isWindows = process.platform === 'win32';
/** Characters kept of each stream, so that a program that prints without end cannot fill the memory. */
const outputLimit = 64 * 2 ** 20;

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

/**
 * Starts a program in a process group of its own, with exactly this environment. The group ends when it does.
 * Its stderr goes to the new file `log`, because Gemini CLI exits before a pipe has taken all of a long answer.
 */
export function startProgram(command: string, args: readonly string[], { cwd, env, log }: Launch): Conversation {
  const descriptor = openSync(log, 'ax');
  let child: ChildProcess;
  try {
    child = spawn(command, args, {
      cwd,
      env,
      detached: !isWindows,
      windowsHide: true,
      stdio: ['pipe', 'pipe', descriptor],
    });
  } finally {
    closeSync(descriptor);
  }
  const { stdin, stdout } = child as ChildProcessWithoutNullStreams;
  let printed = '';
  let isOver = false;
  const killGroup = () => !isOver && child.pid && killProcess(-child.pid);
  const logSize = () => statSync(log, { throwIfNoEntry: false })?.size ?? 0;
  const watch = setInterval(() => logSize() > outputLimit && killGroup(), 100);
  stdout.setEncoding('utf8').on('data', (text: string) => {
    if (printed.length < outputLimit) printed += text;
    else killGroup();
  });
  // A program may end without reading its input.
  stdin.on('error', () => {});
  const unread = new PassThrough({ objectMode: true });
  stdout.on('data', (text) => unread.write(text)).on('close', () => unread.end());
  const chunks = unread[Symbol.asyncIterator]();
  const closed = new Promise((done) => child.on('close', done));

  async function exit(): Promise<Exit> {
    const [status, signal, refusal = ''] = await once(child, 'exit').catch((error: Error) => [
      127,
      null,
      error.message,
    ]);
    if (!isWindows) killGroup();
    isOver = true;
    clearInterval(watch);
    // A process that left the group may hold the pipe open for ever.
    await Promise.race([closed, setTimeout(2000, undefined, { ref: false })]);
    stdout.destroy();
    const logged = logSize() > 0 ? await readText(createReadStream(log, { end: outputLimit })) : '';
    return { status, signal, stdout: printed, stderr: refusal + logged };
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
