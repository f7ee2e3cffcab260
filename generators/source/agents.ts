import { without } from '../model/data.js';
import { folderOf, nameOf } from '../model/paths.js';
import { type Agent, keyAt } from '../model/project.js';
import { claudeToolFor, toolList } from '../model/tool-names.js';
import type { Context } from './context.js';
import { nativeOf } from './declared.js';
import { hasDescription, nameIn, readDocument } from './document.js';
import type { Layout } from './layout.js';
import { checkName } from './names.js';

/** Reads a subagent, in Claude Code's format or in Gemini's. Its own host gets the file as it is. */
export function readAgent(
  { file, base }: Layout['agents'][number],
  loose: string[],
  context: Context,
): Agent | undefined {
  const { declared, reader } = context;
  const { document, hasFrontmatter, firstLine, original } = readDocument(file, context);
  if (!hasFrontmatter && folderOf(file) !== base) {
    // Notes that the agents share, in a folder beside them.
    loose.push(file);
    return undefined;
  }
  const name = nameIn(document, context) ?? nameOf(file).replace(/(\.agent)?\.md(\.hbs)?$/, '');
  if (!checkName(name, keyAt(document, 'name'), reader.log)) return undefined;
  if (!hasDescription(document)) {
    reader.log[declared.origin === 'hostpack' ? 'error' : 'note']('missing-description', {
      message: 'The agent has no `description`, which is how a model chooses it.',
      fix: 'Add a `description:` line that says when to use it.',
      at: keyAt(document, 'description'),
    });
    document.frontmatter.description = firstLine() || name;
  }

  const tools = toolList(document.frontmatter.tools);
  const hasGeminiTools = tools.some((tool) => /^[a-z]+(_[a-z]+)+$/.test(tool) && claudeToolFor(tool));
  const writtenFor = hasGeminiTools ? 'gemini' : declared.origin;
  const kept = ['claude', 'gemini', 'copilot', 'cursor'].includes(writtenFor) ? original() : undefined;
  if (kept) {
    const native = nativeOf(declared, writtenFor);
    native.files.set(file, kept);
    native.agents.push({ name, path: file });
    document.nativeTo.push(writtenFor);
  }
  if (writtenFor !== 'gemini') return { ...document, name };

  const { model, max_turns: maxTurns, temperature, timeout_mins, mcp_servers, kind } = document.frontmatter;
  const { only } = nativeOf(declared, 'gemini');
  for (const [key, value] of Object.entries({ model, temperature, timeout_mins, mcp_servers })) {
    if (value !== undefined)
      only.push({
        what: `\`${key}\` of the agent \`${name}\``,
        at: keyAt(document, key),
        guarantee: key === 'mcp_servers',
      });
  }
  if (kind === 'remote') {
    only.push({ what: `the remote agent \`${name}\``, at: keyAt(document, 'kind'), guarantee: true });
    return undefined;
  }
  const limited = document.frontmatter.tools !== undefined && !tools.includes('*');
  const frontmatter = {
    ...without(
      document.frontmatter,
      'tools',
      'model',
      'max_turns',
      'temperature',
      'timeout_mins',
      'mcp_servers',
      'kind',
      'display_name',
    ),
    ...(limited && { tools: [...new Set(tools.map((tool) => claudeToolFor(tool) ?? tool))] }),
    ...(maxTurns !== undefined && { maxTurns }),
  };
  return { ...document, frontmatter, name };
}
