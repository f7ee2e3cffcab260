import { basename, join, resolve } from 'node:path';
import { manifestOf, writeManifest } from '../formats/manifest-toml.js';
import { openDiskFolder } from '../io/disk-folder.js';
import { defaultSource, findSource } from '../io/source-folder.js';
import { makeFolder, writeTree } from '../io/write-files.js';
import type { InitOptions, InitResult, Starter } from '../model/api/build.js';
import { createLog, type Log, Refusal, settle, startOf } from '../model/diagnostic.js';
import type { Bundle } from '../model/target.js';
import { type Tree, textFile } from '../model/tree.js';
import { listOf } from '../model/wording.js';
import { manifestFile } from '../source/manifest.js';
import { bundleNameFor } from '../source/names.js';
import { type Compilation, compile, passes } from './compile.js';

/** Findings that would make the manifest wrong, or put a secret in it. A fault in a skill does neither. */
const blocking = ['literal-credential', 'invalid-server'];

/** Writes hostpack.toml from what is there, or a starter where there is nothing. Overwrites nothing. */
export async function init({ source: given = defaultSource(), ask }: InitOptions = {}): Promise<InitResult> {
  const log = createLog();
  const result = (source?: string, written: string[] = []) => ({
    ok: passes(log.diagnostics),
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
    const written = write(source, new Map([[manifestFile, textFile(writeManifest(manifestOf(before.project)))]]));
    reportChanges(before, await compile({ source }), source, log);
    return result(source, written);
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

/** From now on the hosts' own manifests are not read, so anything that only they brought in is named. */
function reportChanges(before: Compilation, after: Compilation, source: string, log: Log): void {
  const at = startOf(join(source, manifestFile));
  const partsOf = ({ contents }: Bundle) => [
    ...contents.skills.map(({ name }) => `the skill ${name}`),
    ...contents.agents.map(({ name }) => `the agent ${name}`),
    ...contents.servers.map((name) => `the server ${name}`),
    ...contents.hookEvents.map((event) => `the ${event} hook`),
    ...(contents.instructions ? ['the instructions'] : []),
  ];
  for (const bundle of before.bundles) {
    const now = after.bundles.find(({ target }) => target === bundle.target);
    const kept = new Set(now ? partsOf(now) : []);
    const lost = partsOf(bundle).filter((part) => !kept.has(part));
    const own = createLog([bundle.target.id], log.diagnostics);
    if (now && lost.length > 0) {
      own.warning('init-differs', {
        message: `With hostpack.toml, this target no longer gets ${listOf(lost)}.`,
        fix: 'Move each to its usual place: skills/, commands/, agents/, hooks/hooks.json, instructions.md or [mcp].',
        at,
      });
    }
    if (now && now.origin.marketplace !== bundle.origin.marketplace && now.target.root?.path.endsWith('.json')) {
      const message = `The marketplace was \`${bundle.origin.marketplace}\`, and is now \`${now.origin.marketplace}\`.`;
      own.warning('init-differs', {
        message,
        fix: 'Tell those who installed from the old one to add the new one.',
        at,
      });
    }
  }
  for (const { what } of Object.values(before.project?.native ?? {}).flatMap(({ only }) =>
    only.filter((part) => part.what.includes('of the server')),
  )) {
    log.warning('init-differs', {
      message: `hostpack.toml has no place for ${what}.`,
      fix: "If a host needs it, put it in that target's [overrides].",
      at,
    });
  }
  const errors = after.diagnostics.filter(({ severity }) => severity === 'error');
  log.diagnostics.push(...errors.map((error) => ({ ...error, severity: 'warning' as const })));
}
