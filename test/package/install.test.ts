// Installs hostpack as a user would, in folders with no node_modules above them. This needs the npm registry.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { projectRoot, writeFiles } from '../support/files.js';

const root = mkdtempSync(join(tmpdir(), 'hostpack-package-'));
const checkout = join(root, 'checkout');
const url = `git+file://${checkout}`;
// `npm run` puts this project's programs on PATH and its settings in the environment, which could hide a missing part.
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_ENV$|INIT_CWD$)/.test(name))),
  PATH: process.env
    .PATH!.split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
};

function run(cwd, command, ...args) {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, env, encoding: 'utf8' });
  expect(status, `${command} ${args.join(' ')}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

function folder(name, files = {}) {
  mkdirSync(join(root, name));
  return writeFiles(join(root, name), files);
}

function expectToWork(cwd, ...hostpack) {
  const [command, ...args] = hostpack;
  for (const step of ['init', 'build', 'pack']) run(cwd, command, ...args, step);
  expect(existsSync(join(cwd, 'dist-targets/codex/skills/explain-change/SKILL.md'))).toBe(true);
  expect(readdirSync(join(cwd, 'release'))).toContain('SHA256SUMS');
}

function expectLibraryWithTypes(cwd) {
  const program = `import { build, type Diagnostic } from 'hostpack';
    const found: Diagnostic[] = (await build({ targets: ['claude'], check: true })).diagnostics;
    // @ts-expect-error The types are real ones, not \`any\`.
    if (found.length < 0) await build({ targets: 1 });`;
  writeFiles(cwd, { 'use.mts': program });
  run(
    cwd,
    join(projectRoot, 'node_modules/.bin/tsc'),
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'es2022',
    'use.mts',
  );
  expect(
    run(
      cwd,
      'node',
      '--input-type=module',
      '-e',
      "await import('./use.mjs'); console.log((await (await import('hostpack')).lint()).ok)",
    ),
  ).toBe('true\n');
}

beforeAll(() => {
  const files = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: projectRoot,
    encoding: 'utf8',
  });
  for (const path of files.split('\0').filter((file) => file && existsSync(join(projectRoot, file))))
    cpSync(join(projectRoot, path), join(checkout, path));
  run(checkout, 'git', 'init', '-q');
  run(checkout, 'git', 'add', '-A');
  run(checkout, 'git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Copy');
});
afterAll(() => rmSync(root, { recursive: true, force: true }));

test('from the tarball of a fresh clone, where `npm start` also works and changes nothing', () => {
  const [{ filename }] = JSON.parse(run(checkout, 'npm', 'pack', '--json', '--pack-destination', root));
  const cwd = folder('tarball', { 'package.json': '{}' });
  run(cwd, 'npm', 'install', join(root, filename));
  expectToWork(cwd, 'npx', '--no', 'hostpack');
  expectLibraryWithTypes(cwd);
  expect(readdirSync(join(cwd, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual(['hostpack']);
  run(checkout, 'npm', 'start');
  expect(run(checkout, 'git', 'status', '--porcelain')).toBe('');
});

test('from a git URL with `npm install`', () => {
  const cwd = folder('local', { 'package.json': '{}' });
  run(cwd, 'npm', 'install', '--save-dev', url);
  expectToWork(cwd, 'npx', '--no', 'hostpack');
  expectLibraryWithTypes(cwd);
});

test('from a git URL with `npx`', () => expectToWork(folder('npx'), 'npx', '--yes', url));

test('from a git URL with `npm install -g --install-links`', () => {
  const prefix = folder('prefix');
  run(root, 'npm', 'install', '-g', '--install-links', '--prefix', prefix, url);
  expectToWork(folder('global'), join(prefix, 'bin/hostpack'));
});
