import { asData, asList } from '../model/data.js';
import type { Data } from '../model/project.js';
import type { Syntax } from '../model/text.js';

/** A part of a body that some host would act on. */
export type Reference = { start: number; end: number } & (
  | { kind: 'arguments' }
  | { kind: 'argument'; index: number; name?: string }
  /** A `$` that looks like an argument but is text. It starts at its escaping backslash, if it has one. */
  | { kind: 'dollar'; bare?: 'beside-arguments' | 'undeclared' }
  /** `path` is what follows the variable, from its slash on, after any closing `quote`. Both lie inside the reference. */
  | { kind: 'skill-dir' | 'plugin-root'; path: string; quote?: string }
  /** These take up no room, because other references may stand inside them. */
  | { kind: 'shell' | 'live'; text: string; host: 'claude' | 'gemini' }
  /** Claude Code's inline shell, in text that was not written for it. */
  | { kind: 'inert-shell' }
);

/** What a skill's frontmatter says about its arguments. Absent for text that takes none, such as an agent's. */
export interface Parameters {
  declared: boolean;
  names: readonly string[];
}

const trigger = /[$!@]|\{\{args\}\}/g;
const sticky = (pattern: RegExp) => new RegExp(pattern, `${pattern.flags}y`);
const indexedArgument = sticky(/\$ARGUMENTS\[(\d{1,3})\]/);
const word = sticky(/\$\w[\w-]*/);
const singleDigit = sticky(/\$\d(?!\w|[.,]\d)/);
const variable = sticky(/\$\{([\w./]+)\}/);
const pathAfter = sticky(/(?:\/[\p{L}\p{N}_.@+%-]*)*/u);
const inlineShell = sticky(/(?<=^|\s)!`[^`]+`|(?<=```)!(?=\s*\n)/);
const attachment = sticky(
  /(?<=^|\s)@(?:\$(?:\{CLAUDE_\w+\}|ARGUMENTS\b)|[\w./~-]{1,200}\.(?:md|txt|json|ya?ml|toml|[jt]sx?|py|sh)(?![\w(/-]))/,
);
const geminiForm = sticky(/[!@]\{[^\n}]{0,200}\}?/);
const claudeOnlyVariable = /^(CLAUDE_(PLUGIN_DATA|PROJECT_DIR|SESSION_ID|EFFORT)|user_config\..+)$/;

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

/** The path that follows a folder variable, short of a full stop or of a name that is partly a pattern. */
export function pathAt(text: string, offset: number): string {
  const path = matchAt(pathAfter, text, offset)?.[0] ?? '';
  if (/[<*{$[]/.test(text[offset + path.length] ?? '')) return path.slice(0, path.lastIndexOf('/') + 1);
  return path.replace(/(?<=[^./])\.+$|(?<=\/)\.{3,}$/, '');
}

/** The references in `text`, in order. `usesArguments` says that a template has `{{arguments}}` elsewhere. */
export function findReferences(
  text: string,
  syntax: Syntax,
  parameters?: Parameters,
  usesArguments = false,
): Reference[] {
  const found: Reference[] = [];
  const claude = syntax !== 'gemini-command' && syntax !== 'none';
  const wholeIsUsed = usesArguments || /(?<!\\)\$ARGUMENTS(?!\w|\[\d+\])/.test(text);
  let awkPrograms: [number, number][] | undefined;
  const inAwk = (offset: number) => {
    awkPrograms ??= findAwkPrograms(text);
    return awkPrograms.some(([start, end]) => start < offset && offset < end);
  };

  function argumentAt(start: number, { declared, names }: Parameters): Reference | undefined {
    const written = matchAt(word, text, start)?.[0].slice(1) ?? '';
    const name = names
      .filter(
        (declaredName) =>
          written.startsWith(declaredName) && !/[\w[]/.test(text[start + 1 + declaredName.length] ?? ''),
      )
      .sort((a, b) => b.length - a.length)[0];
    if (name === undefined && !/^(\d|ARGUMENTS)/.test(written)) return undefined;
    const dollar = { kind: 'dollar' as const, start, end: start + 1 };
    if (!claude) return dollar;
    if (text[start - 1] === '\\') return { ...dollar, start: start - 1 };
    if (name !== undefined)
      return { kind: 'argument', index: names.indexOf(name), name, start, end: start + 1 + name.length };
    const indexed = matchAt(indexedArgument, text, start);
    if (indexed) return { kind: 'argument', index: Number(indexed[1]), start, end: start + indexed[0].length };
    if (/^ARGUMENTS\b/.test(written)) return { kind: 'arguments', start, end: start + '$ARGUMENTS'.length };
    if (!matchAt(singleDigit, text, start) || inAwk(start)) return dollar;
    if (wholeIsUsed) return { ...dollar, bare: 'beside-arguments' };
    return declared
      ? { kind: 'argument', index: Number(text[start + 1]), start, end: start + 2 }
      : { ...dollar, bare: 'undeclared' };
  }

  function variableAt(start: number): Reference | undefined {
    const [written, name = ''] = matchAt(variable, text, start) ?? [];
    if (written === undefined || !claude) return undefined;
    const isRoot = name === 'CLAUDE_PLUGIN_ROOT' || (name === 'extensionPath' && syntax === 'gemini-skill');
    if (isRoot || name === 'CLAUDE_SKILL_DIR') {
      const quote = text.startsWith('"/', start + written.length) ? '"' : '';
      const pathStart = start + written.length + quote.length;
      const path = pathAt(text, pathStart);
      return { kind: isRoot ? 'plugin-root' : 'skill-dir', path, quote, start, end: pathStart + path.length };
    }
    const live = { kind: 'live' as const, text: written, start, end: start };
    if (claudeOnlyVariable.test(name)) return { ...live, host: 'claude' };
    return syntax === 'gemini-skill' && /^(workspacePath|pathSeparator|\/)$/.test(name)
      ? { ...live, host: 'gemini' }
      : undefined;
  }

  function referenceAt(start: number, sign: string): Reference | undefined {
    if (sign === '$') return text[start + 1] === '{' ? variableAt(start) : parameters && argumentAt(start, parameters);
    if (sign === '{{args}}')
      return syntax === 'gemini-command' ? { kind: 'arguments', start, end: start + sign.length } : undefined;
    if (!parameters) return undefined;
    const point = { kind: sign === '!' ? ('shell' as const) : ('live' as const), start, end: start };
    const gemini = syntax === 'gemini-command' && matchAt(geminiForm, text, start);
    if (gemini) return { ...point, text: gemini[0], host: 'gemini' };
    const match = matchAt(sign === '!' ? inlineShell : attachment, text, start);
    if (match && syntax === 'claude') return { ...point, text: match[0] === '!' ? '```!' : match[0], host: 'claude' };
    return match && sign === '!' ? { ...point, kind: 'inert-shell' } : undefined;
  }

  if (syntax === 'none') return found;
  for (const match of text.matchAll(trigger)) {
    if (match.index < (found.at(-1)?.end ?? 0)) continue;
    const reference = referenceAt(match.index, match[0]);
    if (reference) found.push(reference);
  }
  return found;
}

/** The quoted words of each awk command, and fenced awk code: there `$1` is a field. */
function findAwkPrograms(text: string): [number, number][] {
  const program =
    /```awk\n[^`]*|\b[gmn]?awk(?:(?:[ \t]|\\\n)+(?:-[Fvf][ \t]*(?:'[^'\n]*'|"[^"\n]*"|[^\s'"])+|-[\w-]+)){0,20}(?:[ \t]|\\\n)+('[^']*'|"(?:[^"\\\n]|\\.)*")/g;
  return [...text.matchAll(program)].map((match) => {
    const end = match.index + match[0].length;
    return [end - (match[1] ?? match[0]).length, end];
  });
}

export function parametersOf(frontmatter: Data): Parameters {
  const written = frontmatter.arguments;
  const names =
    typeof written === 'string'
      ? written.split(/[\s,]+/)
      : asList(written).map((item) => String(asData(item).name ?? item));
  return {
    declared: written !== undefined || frontmatter['argument-hint'] !== undefined,
    names: names.filter((name) => /^[a-z_][\w-]*$/i.test(name)),
  };
}
