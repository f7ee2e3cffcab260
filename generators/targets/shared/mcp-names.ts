import type { Project } from '../../model/project.js';

export const claudeSafe = (name: string): string => name.replace(/[^\w-]/g, '_');

export function claudeToolName(server: string, tool: string, bundle: string): string {
  return `mcp__plugin_${claudeSafe(bundle)}_${claudeSafe(server)}__${claudeSafe(tool)}`;
}

/** Splits `mcp__server__tool`, which may be a pattern. `own` says that the server is one of the bundle's. */
export function parseMcpName(
  name: string,
  { manifest, servers }: Project,
): { server: string; tool?: string; own: boolean } | undefined {
  const [, written, tool] = /^mcp__(.+?)(?:__(.+))?$/.exec(name) ?? [];
  if (written === undefined) return undefined;
  const own = servers.find((server) =>
    [server.name, claudeSafe(server.name), claudeSafe(`plugin_${manifest.name}_${server.name}`)].includes(written),
  );
  return { server: own?.name ?? written, tool, own: own !== undefined };
}

/** Claude Code prefixes a plugin's servers, which an author who writes for every host cannot be asked to spell. */
export function withPluginPrefix(names: string, project: Project): string {
  return names.replace(/\bmcp__[\w.-]+?(?=__|[\s,|)]|$)/g, (prefix) => {
    const parsed = parseMcpName(prefix, project);
    return parsed?.own ? claudeToolName(parsed.server, '', project.manifest.name).slice(0, -2) : prefix;
  });
}
