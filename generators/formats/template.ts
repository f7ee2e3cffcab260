import Handlebars from 'handlebars';
import { type Log, type Position, positionIn, Refusal } from '../model/diagnostic.js';
import { limits } from '../model/limits.js';
import type { TextNode } from '../model/text.js';
import { suggest } from '../model/wording.js';

export interface TemplateScope {
  variables: Record<'name' | 'version', string>;
  targets: readonly string[];
  partialNames: readonly string[];
  partial(name: string): { text: string; at: Position };
}

/** Nodes, with the most output that they can give and how deep their partials go. */
interface Parsed {
  nodes: TextNode[];
  size: number;
  depth: number;
}

type Call = Pick<hbs.AST.MustacheStatement, 'path' | 'params' | 'hash' | 'loc'>;

const helperUsage = new Map([
  ['name', '{{name}}'],
  ['version', '{{version}}'],
  ['arguments', '{{arguments}}'],
  ['skillDir', '{{skillDir}}'],
  ['invoke', '{{invoke "skill"}}'],
  ['tool', '{{tool "server" "tool"}}'],
]);
const literalHint = 'For a literal `{{`, write `\\{{`.';
/** What a node is charged against the output limit, so that partials of nothing cannot multiply without bound. */
const nodeCost = 16;

/**
 * Handlebars parses, and we walk its tree: nothing is compiled to code, text is never HTML-escaped, and names are
 * checked in branches that no target takes. Each partial is parsed once for all the templates of a source.
 */
export function createTemplateParser(scope: TemplateScope, log: Log): (text: string, at: Position) => TextNode[] {
  const partials = new Map<string, Parsed>();

  function parse(text: string, start: Position, trail: string[]): Parsed {
    const position = ({ line, column }: hbs.AST.Position): Position => ({
      file: start.file,
      line: start.line + line - 1,
      column: column + (line === 1 ? start.column : 1),
    });
    const report = (node: { loc: hbs.AST.SourceLocation }, message: string, fix: string): [] => {
      log.error('template-error', { message, fix, at: position(node.loc.start) });
      return [];
    };
    let size = 0;
    let depth = 0;
    const charge = (amount: number, at: Position) => {
      size += amount;
      if (size > limits.templateOutputBytes)
        throw tooMuch('The template expands to more than the limit of 16 MiB.', at);
    };

    function inline(call: Call): TextNode[] {
      const at = position(call.loc.start);
      const name = nameOf(call.path);
      const usage = helperUsage.get(name);
      if (!usage) {
        const fix = `${suggest(name, [...helperUsage.keys()])} ${literalHint}`;
        return report(call, `\`${name}\` is not a helper or a variable.`, fix);
      }
      const words = stringsOf(call);
      if (words?.length !== usage.split(' ').length - 1)
        return report(call, `\`${name}\` is called wrongly.`, `Write \`${usage}\`.`);
      const [first = '', second = ''] = words;
      if (name === 'name' || name === 'version') return [{ kind: 'inert', text: scope.variables[name], at }];
      if (name === 'invoke') return [{ kind: 'invoke', skill: first, at }];
      if (name === 'tool') return [{ kind: 'tool', server: first, tool: second, at }];
      return [{ kind: name === 'arguments' ? 'arguments' : 'skill-dir', at }];
    }

    function conditional(block: hbs.AST.BlockStatement, nesting: number): TextNode[] {
      if (nesting > 4 * limits.depth) throw tooMuch('The blocks are nested too deeply.', position(block.loc.start));
      const name = nameOf(block.path);
      const [test] = block.params as hbs.AST.SubExpression[];
      const usage = 'Write `{{#if (target "claude" "codex")}}`.';
      if (name !== 'if' && name !== 'unless')
        return report(block, `\`#${name}\` is not a block helper.`, `${usage} ${literalHint}`);
      const isTargetTest =
        block.params.length === 1 && test?.type === 'SubExpression' && nameOf(test.path) === 'target';
      const targets = (isTargetTest && stringsOf(test)) || [];
      if (targets.length === 0) report(block, `\`#${name}\` can test only the target.`, usage);
      for (const target of targets.filter((id) => !scope.targets.includes(id))) {
        const finding = { message: `\`${target}\` is not a target.`, fix: suggest(target, scope.targets) };
        log.error('unknown-target', { ...finding, at: position(block.loc.start) });
      }
      const [taken, otherwise] = [walk(block.program, nesting + 1), walk(block.inverse, nesting + 1)];
      return [
        { kind: 'if', targets, matching: name === 'if' ? taken : otherwise, others: name === 'if' ? otherwise : taken },
      ];
    }

    function include(statement: hbs.AST.PartialStatement): TextNode[] {
      const at = position(statement.loc.start);
      const name = nameOf(statement.name);
      if (!scope.partialNames.includes(name)) {
        const fix = scope.partialNames.length > 0 ? suggest(name, scope.partialNames) : `Create partials/${name}.md.`;
        return report(statement, `There is no partial \`${name}\`.`, fix);
      }
      if (statement.params.length > 0 || statement.hash)
        return report(statement, 'A partial takes no arguments.', `Write \`{{> ${name}}}\`.`);
      if (trail.includes(name)) {
        return report(
          statement,
          `The partial includes itself: ${[...trail, name].join(' > ')}.`,
          'Remove one of these inclusions.',
        );
      }
      let partial = partials.get(name);
      if (!partial && trail.length < limits.depth) {
        const source = scope.partial(name);
        // The line end belongs to the line that includes it, however the editor saved the partial.
        partial = parse(source.text.replace(/\n$/, ''), source.at, [...trail, name]);
        partials.set(name, partial);
      }
      if (!partial || trail.length + partial.depth >= limits.depth)
        throw tooMuch('Partials are nested more than the limit of 32 deep.', at);
      depth = Math.max(depth, partial.depth + 1);
      charge(partial.size, at);
      return partial.nodes;
    }

    function walk(program: hbs.AST.Program | undefined, nesting: number): TextNode[] {
      return (program?.body ?? []).flatMap((statement, index, siblings): TextNode[] => {
        const at = position(statement.loc.start);
        charge(nodeCost, at);
        switch (statement.type) {
          case 'ContentStatement': {
            const { value, original } = statement as unknown as { value: string; original: string };
            charge(Buffer.byteLength(value), at);
            return value ? [{ kind: 'words', text: value, at: positionIn(original, original.indexOf(value), at) }] : [];
          }
          case 'CommentStatement':
            return [];
          case 'MustacheStatement':
            return inline(statement as hbs.AST.MustacheStatement);
          case 'BlockStatement':
            return conditional(statement as hbs.AST.BlockStatement, nesting);
          case 'PartialStatement': {
            const { indent, strip } = statement as hbs.AST.PartialStatement;
            const nodes = include(statement as hbs.AST.PartialStatement);
            // Handlebars strips the line that a partial has to itself, and keeps its indentation apart.
            const next = siblings[index + 1] as { rightStripped?: boolean } | undefined;
            const lineEnd: TextNode[] = next?.rightStripped && !strip.close ? [{ kind: 'words', text: '\n', at }] : [];
            if (!indent) return [...nodes, ...lineEnd];
            return [
              { kind: 'words', text: indent, at },
              ...indented(nodes, indent, (added) => charge(added, at)),
              ...lineEnd,
            ];
          }
          default:
            return report(statement, 'Decorators and partial blocks are not supported.', literalHint);
        }
      });
    }

    // The parser's tree is far larger than its text, so these are refused before it is built.
    if (text.length > limits.templateOutputBytes) charge(text.length, start);
    if (text.split('{{', limits.templateTags + 2).length > limits.templateTags + 1) {
      throw tooMuch('The template holds more than the limit of 100,000 tags.', start);
    }
    const nodes = walk(syntaxTree(text, position), 0);
    return { nodes, size, depth };
  }

  return (text, at) => (text.includes('{{') ? parse(text, at, []).nodes : [{ kind: 'words', text, at }]);
}

function syntaxTree(text: string, position: (at: hbs.AST.Position) => Position): hbs.AST.Program {
  try {
    return Handlebars.parse(text);
  } catch (thrown) {
    const { message, lineNumber, column = 0 } = thrown as Error & { lineNumber?: number; column?: number };
    const line = lineNumber ?? Number(/on line (\d+)/.exec(message)?.[1] ?? 1);
    const lineText = text.split('\n')[line - 1] ?? '';
    const reason = /got 'EOF'$/.test(message)
      ? 'a block or a `{{` is never closed'
      : lineNumber
        ? message.replace(/ - \d+:\d+$/, '')
        : 'what follows `{{` is not a helper call';
    throw new Refusal('template-error', {
      message: `The template does not parse: ${reason}.`,
      fix: `Close each \`{{#if}}\` with \`{{/if}}\`. ${literalHint}`,
      at: position({ line, column: lineNumber ? column : Math.max(0, lineText.indexOf('{{')) }),
    });
  }
}

function tooMuch(message: string, at: Position): Refusal {
  return new Refusal('limit-exceeded', { message, fix: 'Include fewer or smaller partials, nested less deeply.', at });
}

function nameOf(path: hbs.AST.Expression): string {
  return 'original' in path ? String(path.original) : '(…)';
}

function stringsOf(call: Call): string[] | undefined {
  if (call.hash || call.params.some((param) => param.type !== 'StringLiteral')) return undefined;
  return (call.params as hbs.AST.StringLiteral[]).map((param) => param.value);
}

function indented(nodes: TextNode[], indent: string, charge: (added: number) => void): TextNode[] {
  return nodes.map((node) => {
    if (node.kind === 'if') {
      return {
        ...node,
        matching: indented(node.matching, indent, charge),
        others: indented(node.others, indent, charge),
      };
    }
    if (node.kind !== 'words') return node;
    const text = node.text.replace(/\n(?!\n)/g, () => {
      charge(indent.length);
      return `\n${indent}`;
    });
    return { ...node, text };
  });
}
