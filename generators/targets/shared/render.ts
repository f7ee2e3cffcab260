import { type FlatText, flatten, type Helpers } from '../../formats/flatten.js';
import { isInCodeBlock } from '../../formats/links.js';
import { codeSpan } from '../../formats/markdown.js';
import type { Parameters, Reference } from '../../formats/references.js';
import type { Text } from '../../model/text.js';
import { listOf } from '../../model/wording.js';
import type { Dialect } from './dialect.js';
import { translateFolder } from './folder-references.js';
import type { Draft } from './profile.js';
import { type Edit, type Move, relink } from './relink.js';

export interface Place extends Move {
  dialect: Dialect;
  parameters?: Parameters;
  /** Who can start the skill, which decides whether an escape shows. */
  invokedBy?: 'user' | 'model';
  tool?: Helpers['tool'];
}

export interface Rendered {
  text: string;
  /** Sentences for the model that explain our markers, each for a line above the text. */
  preface: string[];
  servers: string[];
  /** Whether the dialect had to escape some of the author's words. */
  escaped: boolean;
}

const ordinals = ['first', 'second', 'third', 'fourth', 'fifth', 'sixth', 'seventh', 'eighth', 'ninth', 'tenth'];

export function flattenFor(
  text: Text,
  draft: Draft,
  { parameters, tool }: Pick<Place, 'parameters' | 'tool'>,
): FlatText {
  const { profile, project, contents, log } = draft;
  const bundle = project.manifest.name;
  const helpers: Helpers = {
    target: profile.id,
    invoke(skill, at) {
      if (!draft.has(skill) && project.skills.some(({ name }) => name === skill)) {
        const fix = 'Wrap the sentence in `{{#if (target …)}}`, or widen the `targets` of that skill.';
        log.warning('link-leaves-bundle', {
          message: `The skill \`${skill}\` does not ship to every target that this file does.`,
          fix,
          at,
        });
      }
      return profile.invoke?.(skill, bundle) ?? `the ${codeSpan(skill)} skill`;
    },
    tool:
      tool ??
      ((server, name) =>
        (contents.servers.includes(server) && profile.tool?.(server, name, bundle)) ||
        `the ${codeSpan(name)} tool of the ${codeSpan(server)} server`),
  };
  return flatten(text, helpers, parameters);
}

/** The author's words for one place in one host: references translated, links followed, and nothing else touched. */
export function render(source: Text, place: Place, draft: Draft): Rendered {
  const { dialect } = place;
  const { log } = draft;
  const flat = flattenFor(source, draft, place);
  const { text } = flat;
  const markers = new Map<string, string>();
  const preface = new Set<string>();
  const reported = new Set<string>();
  const marker = (name: string, meaning: string) => {
    markers.set(`<${name}>`, meaning);
    return `<${name}>`;
  };
  const warnOnce = (code: 'live-text' | 'text-becomes-live', offset: number, message: string, fix: string) => {
    if (!reported.has(message)) log.warning(code, { message, fix, at: flat.at(offset) });
    reported.add(message);
  };
  const moveToFile = "Move the snippet to a file in the skill's folder, which the model reads untouched";

  function literalDollar(start: number): string {
    const { dollar } = dialect;
    if (dollar === 'in-some-hosts' && !reported.has(dollar)) {
      reported.add(dollar);
      const message =
        'Claude Code and Copilot CLI take a `$` before a digit for an argument, and a bundle for any host cannot escape it.';
      log.note('text-becomes-live', {
        message,
        fix: `Point their users at their own bundles. Or: ${moveToFile.toLowerCase()}.`,
        at: flat.at(start),
      });
    }
    if (!dollar || dollar === 'in-some-hosts' || (dollar === 'when-typed' && place.invokedBy === 'model')) return '$';
    if (dollar === 'no-escape' || (dollar === 'when-typed' && place.invokedBy !== 'user')) {
      const effect =
        dollar === 'no-escape'
          ? 'and has no escape for it'
          : 'so it gets a backslash, which shows when the model loads the skill itself';
      warnOnce(
        'text-becomes-live',
        start,
        `${draft.profile.host} takes a \`$\` before a digit for an argument, ${effect}.`,
        `${moveToFile}, or write \${1}.`,
      );
      if (dollar === 'no-escape') return '$';
    }
    let backslashes = 0;
    while (text[start - 1 - backslashes] === '\\') backslashes++;
    if (backslashes === 0) return '\\$';
    warnOnce(
      'text-becomes-live',
      start,
      `${draft.profile.host} cannot be given a backslash before this \`$\` without showing extra ones.`,
      `${moveToFile}.`,
    );
    return backslashes % 2 === 0 ? '\\$' : '\\\\$';
  }

  function translate(reference: Reference): string {
    const written = text.slice(reference.start, reference.end);
    switch (reference.kind) {
      case 'arguments':
        return dialect.allArguments ?? marker('arguments', 'the text that the user gave with this request, if any');
      case 'argument': {
        const { index, name } = reference;
        if (dialect.argument) return dialect.argument(index, written);
        if (dialect.allArguments) preface.add(`The user's arguments: ${dialect.allArguments}`);
        const ordinal = ordinals[index];
        return marker(
          name ?? (ordinal ? `${ordinal}-argument` : `argument-${index + 1}`),
          `word ${index + 1} of the user's arguments (quotes group words)`,
        );
      }
      case 'dollar':
        return literalDollar(reference.start);
      case 'skill-dir':
      case 'plugin-root':
        return translateFolder(reference, flat, place, marker, draft);
      case 'inert-shell':
        if (dialect.runs !== 'claude') return '';
        warnOnce(
          'text-becomes-live',
          reference.start,
          'Claude Code would run this as a command, so it gets a backslash, which the model sees.',
          `${moveToFile}.`,
        );
        return text[reference.start + 1] === '`' ? '\\' : ' ';
      default: {
        if (dialect.runs === reference.host) {
          if (reference.text.startsWith('!`') && isInCodeBlock(text, reference.start)) {
            const message = 'Claude Code runs an inline command when it loads the skill, even one inside a code block.';
            warnOnce('live-text', reference.start, message, `If it is an example: ${moveToFile.toLowerCase()}.`);
          }
          return '';
        }
        const host = reference.host === 'claude' ? 'Claude Code' : 'Gemini CLI';
        const fix = 'Say it in words that any model can follow, or give each target its own text in a template.';
        if (reference.kind === 'live') {
          warnOnce(
            'live-text',
            reference.start,
            `Only ${host} ${reference.text.startsWith('@') ? 'attaches the file in' : 'fills in'} ${codeSpan(reference.text)}; to other hosts it is text.`,
            fix,
          );
          return '';
        }
        const form = reference.host === 'gemini' ? 'in braces' : 'in backticks';
        preface.add(
          `Where a command ${form} is marked with an exclamation mark, run it first and read its output in its place.`,
        );
        warnOnce(
          'live-text',
          reference.start,
          `Only ${host} runs inline commands; in other hosts an added line asks the model to.`,
          fix,
        );
        return '';
      }
    }
  }

  // A link that holds a `$` is not followed, so the two kinds of edit never overlap.
  const translated: Edit[] = flat.references.map((reference) => ({
    start: reference.start,
    end: reference.end,
    text: translate(reference),
  }));
  const edits = [...translated, ...relink(flat, place, draft)].sort((a, b) => a.start - b.start);

  let output = '';
  let done = 0;
  let escaped = false;
  for (const edit of [
    ...edits.filter(({ start, end, text: added }) => start < end || added !== ''),
    { start: text.length, end: text.length, text: '' },
  ]) {
    const words = text.slice(done, edit.start);
    const kept = dialect.protect?.(words, edit.text) ?? words;
    escaped ||= kept.length !== words.length;
    for (const match of dialect.hazard ? words.matchAll(dialect.hazard) : []) {
      if (
        flat.references.some(
          (reference) =>
            reference.kind === 'live' && reference.host === dialect.runs && reference.start === done + match.index,
        )
      )
        continue;
      warnOnce(
        'text-becomes-live',
        done + match.index,
        `${draft.profile.host} replaces ${codeSpan(match[0])}, and has no escape for it.`,
        `${moveToFile}.`,
      );
    }
    output += kept + edit.text;
    done = edit.end;
  }

  const meanings = [...markers].map(([name, meaning]) => `\`${name}\` stands for ${meaning}`);
  return {
    text: output,
    preface: [...(markers.size > 0 ? [`Below, ${listOf(meanings)}.`] : []), ...preface],
    servers: flat.servers,
    escaped,
  };
}

/** The text under its added lines. */
export function withPreface({ text, preface }: Pick<Rendered, 'text' | 'preface'>): string {
  if (preface.length === 0) return text;
  return text.startsWith('\n') ? `\n${preface.join('\n')}\n${text}` : `${preface.join('\n')}\n\n${text}`;
}
