import { pathBelow } from '../io/real-path.js';
import { findSource, type OpenSource, openSource } from '../io/source-folder.js';
import { watchSource } from '../io/watch-source.js';
import type { BuildOptions, BuildResult, Watch } from '../model/api/build.js';
import { settle } from '../model/diagnostic.js';
import { folderOf } from '../model/paths.js';
import type { Project } from '../model/project.js';
import type { Listing } from '../model/source-folder.js';
import type { Tree } from '../model/tree.js';
import type { SkillCache } from '../source/project.js';
import { buildWith } from './build.js';
import { targetById } from './compile.js';
import { checkOutputFolder, defaultOut } from './output.js';

/** Editors save in several steps. */
const settleTime = 10;

/** Builds now and after each change, until closed. An edit inside a skill reads and compiles only that skill again. */
export async function watch(
  options: Omit<BuildOptions, 'check'>,
  onBuild: (result: BuildResult, milliseconds: number) => void | Promise<void>,
): Promise<Watch> {
  const { out = defaultOut } = options;
  const source = findSource(options.source);
  for (const id of options.targets ?? []) targetById(id);
  checkOutputFolder(out, source);
  const disk = openSource(source, [out]);
  const cache: SkillCache = new Map();
  let listing: (Listing & { key: string }) | undefined;
  let memo: { shape: string; known: NonNullable<Project['memo']> } | undefined;
  const written = new Map<string, Tree>();
  const folder: OpenSource = {
    ...disk,
    list(exclude) {
      if (listing?.key !== exclude.join('\n')) listing = { ...disk.list(exclude), key: exclude.join('\n') };
      return listing;
    },
  };

  function memoFor(project: Project): Project['memo'] {
    // All that one skill's output takes from another: whether and where it ships.
    const shape = JSON.stringify([
      project.paths.size,
      project.skills.map(({ name, targets, overrides, frontmatter, body }) => [
        name,
        targets,
        Object.keys(overrides).length > 0 && overrides,
        frontmatter['disable-model-invocation'] && body,
      ]),
    ]);
    if (memo?.shape !== shape) memo = { shape, known: new WeakMap() };
    return memo.known;
  }

  function forget(realPath: string, edited: boolean): void {
    const path = pathBelow(disk.root, realPath);
    const isPlainEdit =
      edited &&
      path !== undefined &&
      listing?.files.has(path) &&
      listing.linked.size === 0 &&
      !path.endsWith('.gitignore');
    for (let skillFolder = isPlainEdit ? folderOf(path) : ''; skillFolder; skillFolder = folderOf(skillFolder)) {
      if (cache.delete(skillFolder) || dropped.has(skillFolder)) {
        dropped.add(skillFolder);
        return;
      }
    }
    cache.clear();
    written.clear();
    [listing, memo] = [undefined, undefined];
  }

  const dropped = new Set<string>();
  const waiting: [path: string, edited: boolean][] = [];
  const watched = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  let running = Promise.resolve();

  async function rebuild(): Promise<void> {
    const started = performance.now();
    for (const change of waiting.splice(0)) forget(...change);
    dropped.clear();
    const result = await buildWith({ ...options, source, out }, { session: { folder, cache, memoFor }, written });
    // A file that could not be read, or changed under us, leaves nothing worth keeping.
    if (result.diagnostics.some(({ code }) => code === 'io-failed' || code === 'source-changed'))
      forget(disk.root, false);
    const outside = [...disk.inputs].filter((path) => !path.startsWith(disk.root) && !watched.has(path));
    for (const path of outside) watched.add(path);
    if (outside.length > 0) watcher.add(outside);
    await onBuild(result, performance.now() - started);
  }

  const fail = (thrown: unknown) =>
    onBuild({ ok: false, diagnostics: [settle(thrown)], out, targets: [], skipped: [], changes: [] }, 0);
  const watcher = await watchSource(
    disk,
    (path, edited) => {
      waiting.push([path, edited]);
      clearTimeout(timer);
      timer = setTimeout(() => {
        running = running.then(() => (waiting.length > 0 ? rebuild() : undefined));
      }, settleTime);
    },
    fail,
  );
  running = rebuild();
  await running;
  return {
    async close() {
      await watcher.close();
      clearTimeout(timer);
      await running;
    },
  };
}
