// Agent Plugins 1.0.0, from its specification; loaded in Codex 0.177.4 and Copilot CLI 1.0.102.
import { startOf } from '../model/diagnostic.js';
import type { Data } from '../model/project.js';
import type { Server } from '../model/server.js';
import { defineTarget } from './shared/define-target.js';
import { neutralDialect } from './shared/dialect.js';
import {
  addJson,
  addManifest,
  addMarketplace,
  codexMarketplace,
  pluginMarketplace,
  sharedFields,
} from './shared/plugin.js';
import { type Draft, specKeys } from './shared/profile.js';
import { codexRoutes, marketplaceRoutes } from './shared/routes.js';
import { leaveServerOut, noteWorkingFolder, serverEntry, serverTable, spellServer } from './shared/servers.js';
import { requireBundleName, requireSpec } from './shared/skill-rules.js';
import { addSkills } from './shared/skills.js';

const id = 'agent-plugins';
const root = '${PLUGIN_ROOT}';
const schemas = 'https://agent-plugins.org/schemas/1.0.0';
const outside = 'Agent Plugins 1.0 has none';
/** Codex cuts a skill of this kind of plugin there. */
const skillBytes = 8000;

export const agentPlugins = defineTarget({
  profile: {
    id,
    host: 'Agent Plugins',
    skillsFolder: 'skills',
    layout: 'plugin',
    dialect: neutralDialect,
    keys: specKeys,
    strictValues: true,
    openaiPolicy: 'also',
    eachSkill: requireSpec,
  },
  checked: 'real host',
  supports: {
    arguments: ['emulated', 'a marker, explained in one added line'],
    'user-only': ['lost', 'the key is outside the specification; only Codex is told'],
    variables: ['lost', 'the format cannot refer to one'],
    settings: ['lost', 'the format cannot refer to one'],
    agents: ['lost', outside],
    hooks: ['lost', outside],
    instructions: ['lost', outside],
  },
  budget: { description: 1024, body: skillBytes },
  archive: 'tar.gz',
  branch: true,
  routes(origin) {
    const copilot = marketplaceRoutes('copilot', origin, id, false);
    return codexRoutes(origin, id, false).map(({ from, install, update }, index) => {
      const other = copilot[index] ?? { install: [], update: [] };
      const forBoth = (codex: string[], second: string[]) =>
        codex.length === 0 ? [] : ['# Codex', ...codex, '# Copilot CLI', ...second];
      return { from, install: forBoth(install, other.install), update: forBoth(update, other.update) };
    });
  },

  build(draft, origin) {
    requireBundleName(
      [
        /^(?!.*(--|\.\.))[a-z\d]([a-z\d.-]{0,62}[a-z\d])?$/,
        'at most 64 lower-case letters, digits, and single hyphens or dots',
      ],
      draft,
    );
    const mcpServers = serverTable(draft, (server) => entryFor(server, draft));
    addJson('mcp.json', mcpServers && { $schema: `${schemas}/mcp.schema.json`, mcpServers }, draft);
    addSkills(draft);
    for (const skill of draft.project.skills) {
      const file = draft.tree.get(`skills/${skill.name}/SKILL.md`);
      if (!file || !('bytes' in file) || file.bytes.length <= skillBytes) continue;
      const message = 'Codex sends only the first 8,000 bytes of a skill from an Agent Plugins bundle.';
      draft.log.warning('skill-too-long', {
        message,
        fix: 'Move detail to references/, or point Codex users at the `codex` bundle.',
        at: startOf(skill.file),
      });
    }
    addManifest('plugin.json', { $schema: `${schemas}/plugin.schema.json`, ...sharedFields(draft.project) }, draft);
    // The specification has no marketplace, and these two hosts install only from one.
    addMarketplace(codexMarketplace, origin, draft);
    addMarketplace(pluginMarketplace('.github/plugin/marketplace.json'), origin, draft);
  },
});

function entryFor(server: Server, draft: Draft): Data | undefined {
  const types = { stdio: 'stdio', http: 'streamable-http', sse: 'sse' };
  const spelled = spellServer(
    server,
    { folders: server.transport === 'stdio' ? { root, data: '${PLUGIN_DATA}' } : {} },
    draft,
  );
  if (spelled?.transport !== 'stdio') {
    const isAllowed =
      !spelled || /^(https:\/\/[^@#/]+|http:\/\/(localhost|127\.[\d.]+|\[::1\])(:\d+)?)([/?][^#]*)?$/.test(spelled.url);
    return isAllowed
      ? serverEntry(spelled, types)
      : leaveServerOut(server, 'Agent Plugins takes only HTTPS, or HTTP on loopback', draft);
  }
  // `command` is never expanded, but may be a path from the root.
  const command = spelled.command.replace(root, '.');
  if (!/^(\.\/.+|[^\s/\\$]+)$/.test(command))
    return leaveServerOut(server, 'Agent Plugins takes as `command` only a bare name or a bundled file', draft);
  if (spelled.cwd && !spelled.cwd.startsWith('${PLUGIN_'))
    return leaveServerOut(server, 'Agent Plugins takes as `cwd` only a folder of the plugin', draft);
  if (!spelled.cwd) noteWorkingFolder(server, "the plugin's folder", draft);
  // Hosts export both folders themselves, and refuse an entry that sets them.
  const { PLUGIN_ROOT: _root, PLUGIN_DATA: _data, ...env } = spelled.env ?? {};
  return serverEntry({ ...spelled, command, env: spelled.env && env }, types);
}
