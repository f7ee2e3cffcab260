import { leavesOf } from '../model/data.js';
import { type Log, startOf } from '../model/diagnostic.js';
import { folderOf, isWithin } from '../model/paths.js';
import type { Document, Project, SupportFile } from '../model/project.js';
import { variablesOf } from '../model/server.js';
import { allNodes, Text } from '../model/text.js';
import { suggest } from '../model/wording.js';
import { checkBundledPath, pathsBelowRoot, type Shipping } from './bundled-paths.js';
import type { Declared } from './declared.js';
import { hookPaths } from './hooks.js';
import type { Layout } from './layout.js';

/** Checks what the helpers in templates name, and where they stand. */
export function checkTemplates(project: Project, serverNames: string[] | undefined, log: Log): void {
  const skillNames = new Set(project.skills.map((skill) => skill.name));
  function check(text: unknown, allowed: readonly string[]): void {
    if (!(text instanceof Text)) return;
    for (const node of allNodes(text.nodes)) {
      const { at } = node;
      if (node.kind === 'invoke' && !skillNames.has(node.skill)) {
        log.error('template-error', {
          message: `There is no skill \`${node.skill}\`.`,
          fix: suggest(node.skill, [...skillNames]),
          at,
        });
      } else if (node.kind === 'tool' && serverNames && !serverNames.includes(node.server)) {
        const fix =
          serverNames.length > 0
            ? suggest(node.server, serverNames)
            : `Declare it in hostpack.toml as [mcp.${node.server}].`;
        log.error('template-error', { message: `There is no server \`${node.server}\`.`, fix, at });
      } else if (node.kind === 'arguments' && !allowed.includes(node.kind)) {
        log.error('template-error', {
          message: "`{{arguments}}` works only in a skill's body.",
          fix: 'Move it there, or describe the input in words.',
          at,
        });
      } else if (node.kind === 'skill-dir' && !allowed.includes(node.kind)) {
        log.error('template-error', {
          message: "`{{skillDir}}` works only in a skill's own files.",
          fix: 'Write ${CLAUDE_PLUGIN_ROOT}/ and the path.',
          at,
        });
      }
    }
  }
  const checkFiles = (files: Map<string, SupportFile>, allowed: string[]) => {
    for (const { text } of files.values()) check(text, allowed);
  };
  const checkDocument = ({ body, frontmatter, overrides }: Document, inBody: string[], inFrontmatter: string[]) => {
    check(body, inBody);
    for (const leaf of leavesOf([frontmatter, overrides])) check(leaf, inFrontmatter);
  };
  for (const skill of project.skills) {
    checkDocument(skill, ['arguments', 'skill-dir'], ['skill-dir']);
    checkFiles(skill.files, ['skill-dir']);
  }
  for (const agent of project.agents) checkDocument(agent, [], []);
  check(project.instructions?.body, []);
  checkFiles(project.files, []);
}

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

/** Says what stays out, except for what nobody would expect in a bundle. */
export function reportLeftOut(layout: Layout, declared: Declared, log: Log): void {
  const reported = new Set<string>();
  for (const [path, reason] of layout.leftOut) {
    if (/^(it is a tool|hostpack wrote it|`exclude`)/.test(reason)) continue;
    if (reason.includes('manifest') && !['hostpack', 'folder'].includes(declared.origin)) continue;
    const inSkill = layout.skills.some(({ folder }) => folder && isWithin(folder, path));
    // One note serves for a whole folder of a project's own files.
    const shown =
      inSkill || declared.skillFolders.some((folder) => isWithin(folder, path)) ? path : (path.split('/')[0] ?? path);
    if (reported.has(shown + reason)) continue;
    reported.add(shown + reason);
    const unreadServers =
      /^\.?mcp\.json$/.test(path) && declared.origin === 'hostpack' && declared.servers.length === 0;
    log[reason.startsWith('it links') || unreadServers ? 'warning' : 'note']('file-left-out', {
      message: `${path}${shown === path ? '' : `, like others in ${shown}/,`} does not ship: ${reason}.`,
      fix: unreadServers ? 'Declare its servers in hostpack.toml, as [mcp.<name>].' : 'Nothing, if that is meant.',
      at: startOf(path),
      sensitive: true,
    });
  }
  for (const top of new Set([...layout.heldBack].map((path) => path.split('/')[0] ?? path))) {
    const message = `${top} belongs to the project around the plugin, and ships only as far as a shipped file names it.`;
    log.note('file-left-out', { message, fix: 'To ship it, list it in `include` in hostpack.toml.', at: startOf(top) });
  }
}
