import type { Log } from '../model/diagnostic.js';
import { folderOf } from '../model/paths.js';
import type { Project } from '../model/project.js';
import { variablesOf } from '../model/server.js';
import { checkBundledPath, pathsBelowRoot, type Shipping } from './bundled-paths.js';
import { hookPaths } from './hooks.js';
import type { Layout } from './layout.js';

/** Checks that what servers and hooks start is in the bundle, and that each setting is used. */
export function checkBundledFiles(project: Project, layout: Layout, log: Log): void {
  const reasonAgainst = (path: string): string | undefined =>
    path ? (layout.leftOut.get(path) ?? reasonAgainst(folderOf(path))) : undefined;
  const shipping: Shipping = { paths: project.paths, reasonAgainst };
  for (const server of project.servers) {
    if (server.transport !== 'stdio') continue;
    for (const value of [server.command, ...server.args, ...Object.values(server.env), server.cwd ?? []]) {
      // A path in the environment or after a flag may be one that the server creates.
      const isRun = (value === server.command || server.args.includes(value)) && typeof value[0] !== 'string';
      for (const path of pathsBelowRoot(value)) {
        checkBundledPath(path, `The server \`${server.name}\``, server.at, isRun ? 'error' : 'warning', shipping, log);
      }
    }
  }
  for (const hook of project.hooks) {
    for (const [index, path] of hookPaths(hook).entries()) {
      const severity = index === 0 && project.origin === 'hostpack' ? 'error' : 'warning';
      checkBundledPath(path, `The ${hook.event} hook`, hook.at, severity, shipping, log);
    }
  }
  const used = new Set(project.servers.flatMap(variablesOf).map(({ name }) => name));
  for (const { name, at } of project.origin === 'hostpack' ? project.settings : []) {
    if (used.has(name)) continue;
    log.note('unused-setting', {
      message: `No server refers to the setting ${name}.`,
      fix: `Add ${name} = "\${${name}}" to a server's \`env\`.`,
      at,
    });
  }
}
