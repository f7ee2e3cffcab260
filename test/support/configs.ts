// Hosts' config files as people and programs save them.
import fc from 'fast-check';
import { awkwardText } from './arbitraries.js';

const { constantFrom: oneOf, tuple } = fc;
const joined = (...parts) => tuple(...parts).map((texts) => texts.join(''));
const many = (part, maxLength = 3) => fc.array(part, { maxLength }).map((texts) => texts.join(''));
const perhaps = (part) => fc.oneof(fc.constant(''), part);

export const serverValue = fc
  .record({
    command: awkwardText,
    args: fc.array(awkwardText, { maxLength: 2 }),
    env: fc.dictionary(oneOf('KEY', 'a b', 'x.y', '', 'é'), awkwardText, { maxKeys: 2 }),
  })
  .map((value) => JSON.parse(JSON.stringify(value)));

/** With LF, CRLF or both, and perhaps a BOM. */
function saved(text) {
  return tuple(text, oneOf('', '', '\ufeff'), oneOf(0, 0, 1, 2, 3)).map(([lines, bom, every]: any) => {
    let count = 0;
    return bom + lines.replaceAll('\n', () => (every > 0 && count++ % every === 0 ? '\r\n' : '\n'));
  });
}

const gap = many(oneOf(' ', '\n', '\n  ', '\n    ', '\n\t', '\n\n', '/* a, "b": } */', '// c, }  \n', '/**/'), 2);
const leaf = oneOf(
  '1.0',
  '1e3',
  'null',
  '"\\u0041"',
  '"// no comment"',
  '"}"',
  '[]',
  '{}',
  '[1, {"a": 2},]',
  '12345678901234567890',
);

function jsonObject(members) {
  return fc.shuffledSubarray<any>(members).chain((some) => {
    const pairs = some.map(([name, value]) => joined(gap, oneOf(`"${name}"`), gap, oneOf(':'), gap, value, gap));
    const body = tuple(...pairs).map((texts) => texts.join(','));
    return joined(oneOf('{'), body, oneOf('', some.length > 0 ? ',' : ''), gap, oneOf('}'));
  });
}

/** A JSON file whose `table` may hold the servers in `names`. */
export function jsonConfig(table, names) {
  const server = jsonObject([
    ['command', leaf],
    ['env', leaf],
  ]);
  const servers = jsonObject(names.map((name) => [name, server]));
  const root = jsonObject([
    ['theme', leaf],
    [table, servers],
    ['projects', jsonObject([[table, servers]])],
  ]);
  return saved(fc.oneof({ arbitrary: joined(gap, root, gap), weight: 12 }, gap));
}

const lineEnd = oneOf('\n', '\n', '\n\n', '  \n', ' # note\n', '\n\n\n# [mcp_servers.kit]\n', '\n  ');
const line = (...choices) => joined(oneOf(...choices), lineEnd);
const scalar = oneOf(
  '"x"',
  "'C:\\a'",
  '1.0',
  '0xff',
  '[\n  1, # one\n]',
  '"""\n[mcp_servers.kit]\n"""',
  '2020-01-02',
  '9007199254740993',
);
const pair = (key) => joined(oneOf(`${key} = `, `${key}=`), scalar, lineEnd);

/** A Codex config that may hold the servers in `names`, in each way that TOML can spell them. */
export function tomlConfig(names) {
  const top = perhaps(pair('model'));
  const other = (name) => perhaps(joined(line(`[${name}]`, `[[${name}]]`), pair('trust')));
  const shapes = fc.shuffledSubarray<string>(names).chain((some) => {
    const each = (make) => joined(...some.map(make));
    const headed = (name) => joined(line(`[mcp_servers.${name}]`, `[ mcp_servers . "${name}" ]`), pair('command'));
    const below = (name) => perhaps(joined(line(`[mcp_servers.${name}.env]`), pair('KEY')));
    const dotted = (prefix) => (name) =>
      fc.oneof(
        joined(pair(`${prefix}${name}.command`), perhaps(pair(`${prefix}${name}.args`))),
        line(`${prefix}${name} = {command="x"}`),
      );
    const inline = tuple(...some.map((name) => oneOf(`${name} = { command = "x" }`, `${name}.a=1,${name}.b=2`)));
    return fc.oneof(
      joined(
        top,
        other('a'),
        perhaps(line('[mcp_servers]')),
        each((name) => joined(headed(name), below(name))),
        other('b'),
      ),
      joined(top, each(headed), other('a'), each(below)),
      joined(top, line('[mcp_servers]'), each(dotted('')), other('a')),
      joined(each(dotted('mcp_servers.')), top, other('a')),
      joined(
        oneOf('mcp_servers = {', 'mcp_servers={ '),
        inline.map((pairs) => pairs.join(', ')),
        line('}', ' }'),
        top,
        other('a'),
      ),
    );
  });
  return saved(
    tuple(many(oneOf('\n', '# top\n'), 2), shapes, fc.boolean()).map(([head, body, isCut]) =>
      isCut ? (head + body).trimEnd() : head + body,
    ),
  );
}

/** An instructions file that may hold blocks with these names. */
export function markdownFile(names) {
  const prose = many(
    oneOf(
      '# Title\n',
      'Text  \n',
      '\n',
      '- a\n',
      '```sh\nls\n```\n',
      'See `<!-- kit:begin -->`.\n',
      '~~~\n<!-- kit:begin -->\n<!-- kit:end -->\n~~~\n',
    ),
  );
  const block = (name) =>
    joined(oneOf(`<!-- ${name}:begin -->\n`), oneOf('', 'Old.\n', '```\n'), oneOf(`<!-- ${name}:end -->\n`), prose);
  const text = fc
    .shuffledSubarray<string>(names)
    .chain((some) => joined(prose, ...some.map(block), oneOf('', '', 'no line end', ' ')));
  return saved(tuple(text, fc.boolean()).map(([whole, isCut]) => (isCut ? whole.replace(/\n$/, '') : whole)));
}
