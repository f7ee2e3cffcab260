import { basename, join, resolve } from 'node:path';
import { manifestOf, writeManifest } from '../formats/manifest-toml.js';
import { openDiskFolder } from '../io/disk-folder.js';
import { findSource, openSource } from '../io/source-folder.js';
import { makeFolder, writeTree } from '../io/write-files.js';
import { reportChanges } from '../lint/init-changes.js';
import { tidyDiagnostics } from '../lint/tidy.js';
import type { InitOptions, InitResult, Starter } from '../model/api/build.js';
import { createLog, hasErrors, Refusal, settle, startOf } from '../model/diagnostic.js';
import { folderOf } from '../model/paths.js';
import type { Project } from '../model/project.js';
import { type Tree, textFile } from '../model/tree.js';
import { manifestFile } from '../source/manifest.js';
import { bundleNameFor } from '../source/names.js';
import { targetIds } from '../targets/index.js';
import { type Compilation, compile } from './compile.js';

/** Findings that would make the manifest wrong, or put a secret in it. A fault in a skill does neither. */
const blocking = ['literal-credential', 'invalid-server'];

/** Writes hostpack.toml from what is there, or a starter where there is nothing. Overwrites nothing. */
export async function init({ source: given, ask }: InitOptions = {}): Promise<InitResult> {
  const log = createLog();
  const result = (source?: string, written: string[] = []) => ({
    ok: !hasErrors(log.diagnostics),
    diagnostics: log.diagnostics,
    source,
    written,
  });
  try {
    const source = findSource(given);
    refuseExisting(source, [manifestFile]);
    const before = await compile({ source });
    if (before.diagnostics.some(({ code }) => code === 'no-source')) {
      const folder = before.folder && basename(resolve(source)) !== 'skills-src' ? join(source, 'skills-src') : source;
      const name = bundleNameFor(
        basename(resolve(basename(resolve(folder)) === 'skills-src' ? join(folder, '..') : folder)),
      );
      const proposal = {
        name: /claude|anthropic|agent-skills|^cc-plugin/.test(name) ? 'my-skills' : name,
        description: 'Skills for our team',
      };
      const answers = ask ? await ask(proposal) : proposal;
      return answers ? result(folder, write(folder, starter(answers))) : { ...result(), ok: false };
    }
    const obstacles = before.diagnostics.filter(
      ({ code, severity }) => severity === 'error' && (!before.project || blocking.includes(code)),
    );
    log.diagnostics.push(...obstacles);
    if (!before.project || obstacles.length > 0) return result();
    const exclude = newlyShipped(
      before.project,
      await compileWith(writeManifest(manifestOf(before.project, [])), source),
    );
    const manifest = writeManifest(manifestOf(before.project, exclude));
    const changes = createLog();
    reportChanges(before, await compileWith(manifest, source), startOf(join(source, manifestFile)), changes);
    log.diagnostics.push(...tidyDiagnostics(changes.diagnostics, [], targetIds));
    return result(source, write(source, new Map([[manifestFile, textFile(manifest)]])));
  } catch (thrown) {
    log.diagnostics.push(settle(thrown));
    return result();
  }
}

function refuseExisting(folder: string, paths: Iterable<string>): void {
  for (const path of paths) {
    if (!openDiskFolder(folder).kindOf(path)) continue;
    const file = join(folder, path);
    throw new Refusal('not-ours', {
      message: `${file} is already there, and \`init\` overwrites nothing.`,
      fix: 'Edit it, or run `hostpack build`.',
      at: startOf(file),
    });
  }
}

function write(folder: string, tree: Tree): string[] {
  refuseExisting(folder, tree.keys());
  makeFolder(folder);
  writeTree(folder, tree);
  return [...tree.keys()].map((path) => join(folder, path));
}

function starter({ name, description }: Starter): Tree {
  const manifest = `${writeManifest({ name, version: '0.1.0', description })}# license = "MIT"
# repository = "https://github.com/acme/${name}"   # install commands name it

# An MCP server, started with a key from the user's environment:
# [mcp.acme]
# command = "npx"
# args = ["-y", "@acme/server"]
# env = { ACME_KEY = "\${ACME_KEY}" }
`;
  const skill = `---
name: explain-change
description: Explain a code change in plain words. Use when the user asks what a commit, a branch or their edits do.
argument-hint: [commit or branch]
---

# Explain a change

The change: $ARGUMENTS

1. Read the diff. If no change was named, take the uncommitted edits.
2. Say in two sentences what it does for the people who use the program.
3. List what could break, and how to check each thing.
`;
  return new Map([
    [manifestFile, textFile(manifest)],
    ['skills/explain-change/SKILL.md', textFile(skill)],
  ]);
}

function compileWith(manifest: string, source: string): Promise<Compilation> {
  const folder = { ...openSource(source, []), peek: () => Buffer.from(manifest) };
  return compile({ source }, { session: { folder, cache: new Map(), memoFor: () => undefined } });
}

/** Patterns for the project's own files, which stayed out of a bare folder of skills and would ship from a plugin. */
function newlyShipped(before: Project, { project }: Compilation): string[] {
  const added = [...(project?.files.keys() ?? [])].filter(
    (path) => !before.paths.has(path) && !/^(readme|licen[cs]e)(\.\w+)?$/i.test(path),
  );
  const topmost = (path: string): string => (before.paths.has(folderOf(path)) ? path : topmost(folderOf(path)));
  return [...new Set(added.map(topmost))].map((path) => `/${path.replace(/[*?[\]\\]/g, '\\$&')}`);
}
