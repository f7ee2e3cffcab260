// MCP bundles for Claude Desktop, manifest version 0.3; validated with mcpb 2.1.2.
import { unlessEmpty } from '../model/data.js';
import type { Data } from '../model/project.js';
import { isBundled, type StdioServer, variablesOf } from '../model/server.js';
import { defineTarget } from './shared/define-target.js';
import { neutralDialect } from './shared/dialect.js';
import { addLooseFiles, addManifest, sharedFields } from './shared/plugin.js';
import type { Draft } from './shared/profile.js';
import { manualRoute } from './shared/routes.js';
import { leaveServerOut, spellServer } from './shared/servers.js';

const root = '${__dirname}';
const onlyServer = 'an .mcpb file holds one server and nothing else';

export const claudeDesktop = defineTarget({
  profile: { id: 'claude-desktop', host: 'Claude Desktop', skillsFolder: '', layout: 'apart', dialect: neutralDialect },
  checked: 'schema',
  supports: {
    skills: ['lost', `${onlyServer}; upload the \`claude-ai\` zips`],
    arguments: ['lost', onlyServer],
    'user-only': ['lost', onlyServer],
    'remote servers': ['lost', 'Claude Desktop adds them on its Connectors screen'],
    variables: ['emulated', 'each is asked for, since the app has no shell environment'],
    agents: ['lost', onlyServer],
    hooks: ['lost', onlyServer],
    instructions: ['lost', onlyServer],
  },
  archive: 'mcpb',
  branch: false,
  routes: () => [manualRoute('archive', 'Open each `.mcpb` file with Claude Desktop.')],

  build(draft) {
    const { servers, files } = draft.project;
    // Each server's folder holds the loose files, and no skill.
    const own: Draft = {
      ...draft,
      locate: (path) => ([...files.keys()].some((file) => `${file}/`.startsWith(`${path}/`)) ? path : undefined),
    };
    for (const server of servers) {
      if (server.transport === 'stdio') addServer(server, own);
      else if (servers.some(({ transport }) => transport === 'stdio')) {
        leaveServerOut(
          server,
          'an .mcpb file holds only a stdio server',
          draft,
          "Users add its URL on Claude Desktop's Connectors screen.",
        );
      }
    }
  },
});

function addServer(server: StdioServer, draft: Draft): void {
  const { project } = draft;
  const spelled = spellServer(
    { ...server, cwd: undefined },
    { variable: ({ name }) => `\${user_config.${name}}`, folders: { root } },
    draft,
  );
  if (spelled?.transport !== 'stdio') return;
  const { command, args, env } = spelled;
  const folder = server.name.replace(/[^\w-]/g, '-');
  const { repository, name, ...fields } = sharedFields(project);
  const script = [command, ...args].find((word) => word.startsWith(`${root}/`))?.slice(root.length + 1);
  const type = /^(node|npx)$/.test(command) ? 'node' : /^python[\d.]*$/.test(command) ? 'python' : 'binary';
  addManifest(
    `${folder}/manifest.json`,
    {
      manifest_version: '0.3',
      name: name === folder ? name : `${name}-${folder}`,
      ...fields,
      repository: repository && { type: 'git', url: repository },
      server: { type, entry_point: script ?? command, mcp_config: { command, args, env } },
      user_config: userConfig(server, draft),
    },
    draft,
  );
  if (isBundled(server)) addLooseFiles(draft, `${folder}/`);
  draft.contents.servers.push(server.name);
}

function userConfig(server: StdioServer, { project }: Draft): Data | undefined {
  const options = variablesOf(server).map(({ name, fallback }) => {
    const setting = project.settings.find((declared) => declared.name === name);
    const required = setting?.required ?? false;
    const sensitive = setting?.secret ?? /token|secret|key|passw/i.test(name);
    // An option with no value and no default reaches the server as the text of its reference.
    return [
      name,
      {
        type: 'string',
        title: name,
        description: setting?.description ?? name,
        sensitive,
        required,
        default: fallback ?? (required ? undefined : ''),
      },
    ];
  });
  return unlessEmpty(Object.fromEntries(options));
}
