import fc from 'fast-check';

const pieces = [
  ...[
    '\n',
    '\n\n',
    '\r\n',
    ' ',
    '\t',
    '"',
    '"""',
    "'",
    "'''",
    '\\',
    '\\\\',
    '\\n',
    '\\u',
    '`',
    '```',
    '---',
    '\n---\n',
    '#',
    ' #',
    ': ',
    '|',
    '>',
    '*',
    '&',
    '[',
    ']',
    '{',
    '}',
    '(',
    ')',
    '<',
  ],
  ...[
    '$',
    '$1',
    '$0',
    '$5.0M',
    '$ARGUMENTS',
    '$ARGUMENTS[1]',
    '${',
    '${1}',
    '{{',
    '}}',
    '{{args}}',
    '!',
    '!{',
    '!`',
    '@',
    '@{',
    'awk ',
    '](',
    '../',
    'C:\\temp',
    '\u0085',
    '\u2028',
    '\ufeff',
    '\0',
    '\x7f',
    '😀',
    'yes',
    '1.10',
    'word',
  ],
];

/** Text that is dense in what YAML, TOML, Markdown or some host acts on. */
export const awkwardText = fc
  .array(fc.oneof({ arbitrary: fc.constantFrom(...pieces), weight: 5 }, fc.string({ unit: 'binary', maxLength: 3 })), {
    maxLength: 14,
  })
  .map((parts) => parts.join(''));

/** Seeded, so that a failure repeats. FUZZ_SECONDS runs each property from a fresh seed for that long instead. */
export const runs = process.env.FUZZ_SECONDS
  ? { numRuns: Number.MAX_SAFE_INTEGER, interruptAfterTimeLimit: Number(process.env.FUZZ_SECONDS) * 1000 }
  : { numRuns: 600, seed: 20_261_231 };

export function check(...arbitrariesAndPredicate) {
  fc.assert((fc.property as any)(...arbitrariesAndPredicate), runs);
}

export function checkAsync(...arbitrariesAndPredicate) {
  return fc.assert((fc.asyncProperty as any)(...arbitrariesAndPredicate), runs);
}
