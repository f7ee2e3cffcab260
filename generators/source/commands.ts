import { flatten } from '../formats/flatten.js';
import { parametersOf } from '../formats/references.js';
import { readToml } from '../formats/toml.js';
import { asText, without } from '../model/data.js';
import { Refusal, startOf } from '../model/diagnostic.js';
import { below, foldPath } from '../model/paths.js';
import type { Document, Skill } from '../model/project.js';
import { literalText } from '../model/text.js';
import { textFile } from '../model/tree.js';
import { type Context, isTemplate } from './context.js';
import { nativeOf } from './declared.js';
import { firstLineOf, hasDescription, readDocument, unreadDocument } from './document.js';
import type { Layout } from './layout.js';
import { checkName, kebabCase } from './names.js';
import { withUniqueNames } from './skills.js';

/** Reads commands as skills that only the user may invoke. Their own host gets the files as they are. */
export function readCommands(files: Layout['commands'], skills: readonly Skill[], context: Context): Skill[] {
  const { reader } = context;
  const commands = files.flatMap(({ file, base }): Skill[] => {
    const stem = below(base, file).replace(/\.(md(\.hbs)?|toml)$/, '');
    const name = kebabCase(stem);
    const read = file.endsWith('.toml') ? readGeminiCommand : readClaudeCommand;
    const document = reader.attempt(file, () => read(file, stem.replaceAll('/', ':'), context)) ?? unreadDocument(file);
    const frontmatter = { ...without(document.frontmatter, 'name'), 'disable-model-invocation': true };
    return checkName(name, startOf(file), reader.log)
      ? [{ ...document, frontmatter, name, kind: 'command', files: new Map() }]
      : [];
  });

  // One command, written once for each host: Gemini keeps its own, and the others get the Markdown one.
  const markdown = new Map(
    commands.filter(({ file }) => !file.endsWith('.toml')).map((command) => [command.name, command]),
  );
  const distinct = commands.filter((command) => {
    const twin = command.file.endsWith('.toml') ? markdown.get(command.name) : undefined;
    twin?.nativeTo.push('gemini');
    return !twin;
  });

  const skillNames = new Set(skills.map((skill) => foldPath(skill.name)));
  return withUniqueNames(distinct, 'commands', reader.log).filter(({ name, file, nativeTo }) => {
    if (!skillNames.has(foldPath(name))) return true;
    reader.log.diagnostics.push({
      code: 'command-shadowed',
      severity: 'warning',
      message: `The command \`${name}\` has the name of a skill, and gives way to it.`,
      fix: 'Rename the command, or remove it: users can invoke the skill by that name.',
      at: startOf(file),
      targets: nativeTo.length > 0 ? context.targets.filter((target) => !nativeTo.includes(target)) : [],
    });
    return false;
  });
}

function readClaudeCommand(file: string, ownName: string, context: Context): Document {
  const { document, firstLine, original } = readDocument(file, context);
  if (!hasDescription(document)) {
    const helpers = {
      target: 'claude',
      invoke: (skill: string) => skill,
      tool: (_server: string, tool: string) => tool,
    };
    const line = isTemplate(file, context)
      ? firstLineOf(flatten(document.body, helpers, parametersOf(document.frontmatter)).text)
      : firstLine();
    document.frontmatter = { ...document.frontmatter, description: line || ownName };
  }
  const kept = context.declared.origin === 'claude' ? original() : undefined;
  if (kept) {
    const native = nativeOf(context.declared, 'claude');
    native.files.set(file, kept);
    native.commands.push({ name: ownName, path: file });
    document.nativeTo.push('claude');
  }
  return document;
}

function readGeminiCommand(file: string, ownName: string, { reader, declared }: Context): Document {
  const text = reader.text(file);
  const config = readToml(text, file);
  const prompt = asText(config.data.prompt);
  if (prompt === undefined) {
    throw new Refusal('invalid-toml', {
      message: 'A Gemini command needs a `prompt`.',
      fix: 'Add `prompt = "…"`.',
      at: config.at('prompt'),
    });
  }
  const native = nativeOf(declared, 'gemini');
  native.files.set(file, { file, data: textFile(text) });
  native.commands.push({ name: ownName, path: file });
  const at = config.at('prompt');
  // TOML drops the line break that follows an opening triple quote.
  const startsBelow = /("""|''')$/.test(text.split('\n')[at.line - 1] ?? '');
  return {
    file,
    frontmatter: { description: asText(config.data.description) ?? (firstLineOf(prompt) || ownName) },
    positions: { description: config.at('description') },
    body: literalText(prompt.replace(/\n?$/, '\n'), { ...at, line: at.line + (startsBelow ? 1 : 0) }, 'gemini-command'),
    overrides: {},
    nativeTo: ['gemini'],
  };
}
