import { manifest, skill } from './sources.js';

export const serverTables = `
[mcp.planner]
command = "node"
args = ["\${PLUGIN_ROOT}/server/main.js"]
env = { ACME_KEY = "\${ACME_KEY}", MODE = "\${ACME_MODE:-fast}" }

[mcp.search]
url = "https://mcp.acme.example/mcp"
headers = { Authorization = "Bearer \${ACME_TOKEN}" }

[settings.ACME_TOKEN]
description = "Token from your account page"
secret = true
required = true
`;

/** A source with every kind of part. */
export const fullSource = {
  'hostpack.toml': manifest(serverTables).replace('name = "Acme"', 'name = "Acme", url = "https://acme.example"'),
  'skills/ship/SKILL.md': skill('ship', 'Ship $ARGUMENTS.', 'argument-hint: [what]'),
  'server/main.js': '// server\n',
  'agents/reviewer.md': skill('reviewer', 'Review it.', 'tools: Read, Bash\ncolor: teal\nmodel: sonnet'),
  'hooks/hooks.json': JSON.stringify({
    hooks: {
      PreToolUse: [
        {
          matcher: 'Bash|Edit',
          hooks: [{ type: 'command', command: '${CLAUDE_PLUGIN_ROOT}/hooks/check.sh now', timeout: 10 }],
        },
      ],
    },
  }),
  'hooks/check.sh': { content: '#!/usr/bin/env bash\nexit 0\n', mode: 0o755 },
  'instructions.md': 'Ask @owner before `@decorating`.\n',
};
