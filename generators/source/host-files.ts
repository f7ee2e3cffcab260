import { isWithin } from '../model/paths.js';

/** Where each host keeps its own files in a plugin, in the order in which their manifests give the shared fields. */
export interface HostFiles {
  target: string;
  manifests: string[];
  marketplace?: string;
  /** Read without being named in the manifest. */
  mcp?: string;
  /** Loose files that this host acts on, and that nothing translates. */
  only?: Record<string, string>;
}

export const hostFiles: HostFiles[] = [
  {
    target: 'claude',
    manifests: ['.claude-plugin/plugin.json'],
    marketplace: '.claude-plugin/marketplace.json',
    mcp: '.mcp.json',
    only: {
      '.lsp.json': 'language servers',
      'output-styles': 'output styles',
      monitors: 'monitors',
      'settings.json': 'default settings',
    },
  },
  {
    target: 'codex',
    manifests: ['.codex-plugin/plugin.json'],
    marketplace: '.agents/plugins/marketplace.json',
    mcp: '.mcp.json',
    only: { '.app.json': 'apps' },
  },
  { target: 'agent-plugins', manifests: ['plugin.json'], mcp: 'mcp.json' },
  { target: 'gemini', manifests: ['gemini-extension.json'], only: { policies: 'tool policies' } },
  {
    target: 'copilot',
    manifests: ['.plugin/plugin.json', 'plugin.json', '.github/plugin/plugin.json'],
    marketplace: '.github/plugin/marketplace.json',
    mcp: '.mcp.json',
  },
  {
    target: 'cursor',
    manifests: ['.cursor-plugin/plugin.json'],
    marketplace: '.cursor-plugin/marketplace.json',
    mcp: 'mcp.json',
  },
  { target: 'antigravity', manifests: ['.antigravity-plugin/plugin.json'], mcp: 'mcp_config.json' },
  { target: 'kimi', manifests: ['kimi.plugin.json', '.kimi-plugin/plugin.json'] },
];

const manifests = new Set(hostFiles.flatMap(({ manifests, marketplace, mcp }) => [...manifests, marketplace, mcp]));

/** Whether a file is some host's manifest, or lies in its manifest folder. None of them ships as a loose file. */
export function isHostManifest(path: string): boolean {
  return (
    manifests.has(path) ||
    /^\.([\w-]+-)?plugin\//.test(path) ||
    isWithin('.agents/plugins', path) ||
    isWithin('.github/plugin', path)
  );
}
