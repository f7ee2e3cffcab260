import { writeFrontmatter } from '../../formats/frontmatter.js';
import { lookUp } from '../../model/data.js';
import { type Agent, type Data, keyAt } from '../../model/project.js';
import { toolList } from '../../model/tool-names.js';
import { textFile } from '../../model/tree.js';
import { listOf } from '../../model/wording.js';
import type { Dialect } from './dialect.js';
import { isTranslated } from './draft.js';
import { renderFrontmatter, reportKeyLeftOut } from './frontmatter.js';
import { parseMcpName } from './mcp-names.js';
import type { Draft } from './profile.js';
import { render, withPreface } from './render.js';

export interface AgentSyntax {
  dialect: Dialect;
  /** The host's name for an agent, when it takes fewer names than we do. */
  rename?(name: string): string;
  /** Everything but the name and the description, from Claude Code's keys. */
  frontmatter(agent: Agent, data: Data, draft: Draft): Data;
}

export interface ToolNames {
  tools: Record<string, string[]>;
  /** `tool` is `*` for all of a server's, and `server` too for every server's. */
  mcpTool(server: string, tool: string): string;
}

export function addAgents(syntax: AgentSyntax, draft: Draft): void {
  const { profile, log } = draft;
  for (const agent of draft.project.agents) {
    const output = profile.agentPath?.(agent.name);
    if (!output || !isTranslated(agent, profile)) continue;
    const name = syntax.rename?.(agent.name) ?? agent.name;
    if (name !== agent.name) {
      const isFree =
        name !== '' && ![...draft.project.agents, ...draft.contents.agents].some((other) => other.name === name);
      const message = `${profile.host} refuses the agent's name, \`${agent.name}\`, so it ${isFree ? `ships as \`${name}\`` : 'is left out'}.`;
      log.warning('host-name-rule', {
        message,
        fix: 'Use lower-case letters, digits and hyphens.',
        at: keyAt(agent, 'name'),
      });
      if (!isFree) continue;
    }
    const place = { file: agent.file, output, dialect: syntax.dialect };
    const override = agent.overrides[profile.id] ?? {};
    const rendered = renderFrontmatter(agent, place, draft);
    // The lists of tools are rendered again in Claude Code's form, which each host's syntax then translates.
    const { tools, disallowedTools } = renderFrontmatter(
      agent,
      { ...place, tool: (server, tool) => `mcp__${server}__${tool}` },
      draft,
    );
    const entries = Object.entries({ ...rendered, tools, disallowedTools }).filter(([, value]) => value !== undefined);
    const isOwn = ([key]: [string, unknown]) => Object.hasOwn(override, key);
    const isShared = ([key]: [string, unknown]) => key === 'name' || key === 'description';
    const toTranslate = entries.filter(
      (entry) => !isOwn(entry) && !isShared(entry) && !(entry[0] === 'disallowedTools' && 'tools' in override),
    );
    const frontmatter = {
      name,
      description: rendered.description,
      ...syntax.frontmatter(agent, Object.fromEntries(toTranslate), draft),
      ...Object.fromEntries(Object.entries(rendered).filter(isOwn)),
    };
    const body = render(agent.body, place, draft);
    if (body.escaped) {
      const message = `${profile.host} would fill in or refuse the \`\${…}\` in this agent's prompt, so each gets a backslash, which the model sees.`;
      log.warning('text-becomes-live', {
        message,
        fix: 'Write the snippets without braces, or move them to a skill.',
        at: keyAt(agent, 'name'),
      });
    }
    draft.tree.set(output, textFile(writeFrontmatter(frontmatter) + withPreface(body)));
    draft.contents.agents.push({ name, path: output });
  }
}

/** Reports Claude Code's agent keys that the host has no use for. Its model names mean nothing elsewhere. */
export function reportAgentKeys(agent: Agent, rest: Data, draft: Draft): void {
  for (const [key, value] of Object.entries(rest)) {
    if (key === 'model' && value === 'inherit') continue;
    reportKeyLeftOut(
      agent,
      key,
      key === 'hooks' || (key === 'permissionMode' && /^(plan|dontAsk)$/.test(String(value))),
      draft,
    );
  }
}

/** An agent's tools in the host's names, never more than the source allows; `undefined` when it may use them all. */
export function agentTools(
  agent: Agent,
  allowed: unknown,
  denied: unknown,
  names: ToolNames,
  draft: Draft,
): string[] | undefined {
  const isLimited = allowed !== undefined && !toolList(allowed).includes('*');
  if (!isLimited && denied === undefined) return undefined;
  const translate = (tool: string): string[] => {
    const mcp = parseMcpName(tool, draft.project);
    return mcp ? [names.mcpTool(mcp.server, mcp.tool ?? '*')] : (lookUp(names.tools, tool) ?? []);
  };
  const deniedTools = toolList(denied).map((tool) => tool.replace(/\(.*/s, ''));
  const withheld = new Set(deniedTools.flatMap(translate));
  const deniedServers = deniedTools.flatMap((tool) => parseMcpName(tool, draft.project) ?? []);
  const overlapsDenied = (tool: string) => {
    const mcp = parseMcpName(tool, draft.project);
    const isWhole = (name?: string) => (name ?? '*') === '*';
    return (
      mcp !== undefined &&
      deniedServers.some(
        (other) =>
          [mcp.server, other.server].includes('*') ||
          (other.server === mcp.server && (isWhole(mcp.tool) || isWhole(other.tool))),
      )
    );
  };
  const wanted = isLimited ? toolList(allowed) : [...Object.keys(names.tools), 'mcp__*'];
  const kept = wanted.filter((tool) => !overlapsDenied(tool));
  const lost = isLimited ? wanted.filter((tool) => translate(tool).length === 0) : [];
  if (lost.length > 0) {
    // Without its rule, `Bash(git:*)` would be all of the shell.
    const isScoped = lost.some((tool) => tool.includes('('));
    draft.log[isScoped || lost.length === wanted.length ? 'warning' : 'note']('tools-changed', {
      message: `${draft.profile.host} has nothing as narrow as ${listOf(lost.map((tool) => `\`${tool}\``))}, so the agent goes without.`,
      fix: `To choose yourself, set \`tools\` in \`overrides.${draft.profile.id}\`.`,
      at: keyAt(agent, 'tools'),
    });
  }
  return [...new Set(kept.flatMap(translate))].filter((tool) => !withheld.has(tool));
}
