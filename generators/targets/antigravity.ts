// Antigravity's plugin format, from its documentation and the changelog of its CLI up to 1.5.4.
import { writeFrontmatter } from '../formats/frontmatter.js';
import { shellWord } from '../formats/shell.js';
import type { Route } from '../model/api/release.js';
import { textFile } from '../model/tree.js';
import { defineTarget } from './shared/define-target.js';
import { neutralDialect } from './shared/dialect.js';
import { instructionsText } from './shared/instructions.js';
import { addJson, addManifest } from './shared/plugin.js';
import { type Profile, specKeys } from './shared/profile.js';
import { branchOf, cloneUrl } from './shared/routes.js';
import { serverEntry, serverTable, spellServer } from './shared/servers.js';
import { addSkills } from './shared/skills.js';

const undocumented = 'Antigravity documents no format for them in a plugin';

export const antigravityProfile: Profile = {
  id: 'antigravity',
  host: 'Antigravity',
  skillsFolder: 'skills',
  layout: 'plugin',
  dialect: neutralDialect,
  keys: specKeys,
  ignores: ['allowed-tools'],
  invoke: (skill) => `/${skill}`,
};

export const antigravity = defineTarget({
  profile: antigravityProfile,
  checked: 'documentation only',
  supports: {
    arguments: ['emulated', 'a marker, explained in one added line'],
    'user-only': ['lost', 'Antigravity documents no such key'],
    'bundled servers': ['lost', "an MCP entry cannot name the plugin's folder"],
    variables: ['lost', 'an MCP entry cannot refer to one'],
    settings: ['lost', 'an MCP entry cannot refer to one'],
    agents: ['lost', undocumented],
    hooks: ['lost', undocumented],
  },
  archive: 'tar.gz',
  branch: true,
  routes({ name, url }) {
    const folder: Route = { from: 'folder', install: ['agy plugin install ./'], update: [] };
    if (!url) return [folder];
    // Its own URL form cannot tell a branch with a slash from a path.
    const [clone, install] = [`${name}-antigravity`, `agy plugin install ./${name}-antigravity`];
    const fetch = `git clone --branch ${branchOf('antigravity')} ${shellWord(cloneUrl(url))} ${clone}`;
    return [{ from: 'branch', install: [fetch, install], update: [`git -C ${clone} pull`, install] }, folder];
  },
  liveFiles: [
    [/^rules\/.*\.md$/, 'loads this file as a rule'],
    [/^hooks\.json$/, 'loads this file as hooks'],
  ],

  build(draft) {
    const { name, version, description } = draft.project.manifest;
    const mcpServers = serverTable(draft, (server) => {
      const spelled = spellServer(server, { folders: {} }, draft);
      return spelled && spelled.transport !== 'stdio'
        ? { serverUrl: spelled.url, headers: spelled.headers }
        : serverEntry(spelled, {});
    });
    addJson('mcp_config.json', mcpServers && { mcpServers }, draft);
    addSkills(draft);
    const rule = `rules/${name}.md`;
    const instructions = instructionsText(rule, draft);
    if (instructions) draft.tree.set(rule, textFile(`${writeFrontmatter({ trigger: 'always_on' })}\n${instructions}`));
    addManifest('plugin.json', { name, version, description }, draft);
  },
});
