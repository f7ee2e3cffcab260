import { type Diagnostic, positionIn } from '../../model/diagnostic.js';
import type { TextNode } from '../../model/text.js';

const hostFolder =
  /(?<![\w-])\.(claude|gemini|codex|cursor|copilot|kimi-code|agents|github)[/\\](?:skills|plugins|extensions)\b/;
const variables =
  /\$\{?(?:CLAUDE_(?:PLUGIN_ROOT|SKILL_DIR)|PLUGIN_ROOT|extensionPath|CURSOR_PLUGIN_ROOT|KIMI_(?:SKILL_DIR|PLUGIN_ROOT))\b\}?/g;
const variableHosts: Record<string, string> = { '${extensionPath}': 'gemini', '${KIMI_SKILL_DIR}': 'kimi' };

/**
 * Finds the first folder and the first variable of one host in a text that other hosts get too. `translated` lists the
 * variables that are translated there.
 */
export function findHostNames(
  nodes: readonly TextNode[],
  targets: readonly string[],
  translated: readonly string[],
): Diagnostic[] {
  const found = new Map<string, Diagnostic>();
  const visit = (node: TextNode, readers: readonly string[]): void => {
    if (node.kind === 'if') {
      for (const child of node.matching)
        visit(
          child,
          readers.filter((target) => node.targets.includes(target)),
        );
      for (const child of node.others)
        visit(
          child,
          readers.filter((target) => !node.targets.includes(target)),
        );
    }
    if (node.kind !== 'words') return;
    const report = (
      code: 'host-path' | 'host-variable',
      offset: number,
      owner: string | undefined,
      message: string,
      fix: string,
    ) => {
      const concerned = readers.filter((target) => target !== owner);
      if (concerned.length === 0 || found.has(code)) return;
      found.set(code, {
        code,
        severity: 'warning',
        message,
        fix,
        at: positionIn(node.text, offset, node.at),
        targets: concerned,
      });
    };
    const folder = hostFolder.exec(node.text);
    if (folder) {
      // A plugin is not installed in any host's skills folder, so a path into one is wrong in that host too.
      const isOfPlugin =
        /[/\\]skills$/.test(folder[0]) &&
        /^[/\\][\w-]+[/\\]\w/.test(node.text.slice(folder.index + folder[0].length, folder.index + 200));
      const fix =
        "For the skill's own files, use a relative path or ${CLAUDE_SKILL_DIR}. If the text is about that host, list this code in `[lint] allow`.";
      report(
        'host-path',
        folder.index,
        isOfPlugin ? undefined : folder[1],
        `${folder[0]} is one host's folder, and the skill may be installed elsewhere.`,
        fix,
      );
    }
    for (const { 0: variable, index } of node.text.includes('$') ? node.text.matchAll(variables) : []) {
      if (translated.includes(variable)) continue;
      const fix =
        translated.length > 0
          ? 'Write ${CLAUDE_SKILL_DIR} or ${CLAUDE_PLUGIN_ROOT}, which hostpack translates for each host.'
          : 'Use a relative path, or rename the file to *.md.hbs and write {{skillDir}}.';
      report(
        'host-variable',
        index,
        translated.length > 0 ? variableHosts[variable] : undefined,
        `Nothing expands ${variable} here.`,
        fix,
      );
    }
  };
  for (const node of nodes) visit(node, targets);
  return [...found.values()];
}
