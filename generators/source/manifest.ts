import { decodeText } from '../formats/decode.js';
import { readToml } from '../formats/toml.js';
import { codes } from '../model/codes/index.js';
import { asData } from '../model/data.js';
import { createLog, type Log, settle, startOf } from '../model/diagnostic.js';
import { resolveFrom } from '../model/paths.js';
import { suggest } from '../model/wording.js';
import { type Declared, declare, nativeOf, withoutCredentials } from './declared.js';
import { validateManifest } from './schema-issues.js';
import { readServer, reportCredentials } from './servers.js';

export const manifestFile = 'hostpack.toml';

export function readManifest(bytes: Uint8Array, targets: readonly string[], log: Log): Declared {
  const standIn = { at: startOf(manifestFile), name: 'unnamed', version: '0.0.0' };
  let config: ReturnType<typeof readToml>;
  try {
    config = readToml(decodeText(bytes, manifestFile), manifestFile);
  } catch (thrown) {
    log.diagnostics.push(settle(thrown));
    return { ...declare('hostpack', standIn, createLog()), serverNames: undefined };
  }
  const input = validateManifest(config, log);
  const isTarget = (id: string, ...path: (string | number)[]) => {
    if (targets.includes(id)) return true;
    log.error('unknown-target', {
      message: `\`${id}\` is not a target.`,
      fix: suggest(id, targets),
      at: config.at(...path),
    });
    return false;
  };

  const allow = input.lint?.allow ?? [];
  for (const [index, { code }] of allow.entries()) {
    if (Object.hasOwn(codes, code)) continue;
    const finding = { message: `\`${code}\` is not a diagnostic code.`, fix: suggest(code, Object.keys(codes)) };
    log.warning('invalid-manifest', { ...finding, at: config.at('lint', 'allow', index) });
  }

  const declared = declare(
    'hostpack',
    {
      at: config.at('name'),
      name: input.name ?? standIn.name,
      version: input.version ?? standIn.version,
      description: input.description,
      license: input.license,
      repository: withoutCredentials(input.repository, config.at('repository'), log),
      homepage: withoutCredentials(input.homepage, config.at('homepage'), log),
      keywords: input.keywords,
      author: typeof input.author === 'string' ? { name: input.author } : input.author,
      targets: input.targets?.filter((id, index) => isTarget(id, 'targets', index)),
      installFromRoot: input['install-from-root'] ?? false,
      allow,
    },
    log,
  );
  declared.include = input.include ?? [];
  declared.exclude = input.exclude ?? [];
  declared.skillFolders = (input.skills ?? declared.skillFolders).flatMap((written, index) => {
    const folder = /^(\/|[a-z]:)/i.test(written) ? undefined : resolveFrom('', written.replaceAll('\\', '/'));
    if (folder !== undefined) return [folder];
    const fix = 'Name a folder inside the source; a link there may lead elsewhere in the repository.';
    log.error('invalid-manifest', {
      message: `\`${written}\` is outside the source.`,
      fix,
      at: config.at('skills', index),
    });
    return [];
  });

  reportCredentials(config, ['mcp'], log);
  reportCredentials(config, ['overrides'], log);
  declared.serverNames = Object.keys(asData(config.data.mcp));
  declared.servers = Object.entries(input.mcp ?? {}).flatMap(
    ([name, entry]) =>
      readServer(name, entry, { syntax: 'hostpack', at: (...path) => config.at('mcp', name, ...path) }, log) ?? [],
  );
  declared.settings = Object.entries(input.settings ?? {}).flatMap(
    ([name, { description = name, secret = false, required = false }]) => {
      const at = config.at('settings', name);
      if (/^[a-z_]\w*$/i.test(name)) return { name, at, description, secret, required };
      const fix = 'Use letters, digits and underscores, as in ACME_TOKEN.';
      log.error('invalid-manifest', { message: `\`${name}\` is not the name of an environment variable.`, fix, at });
      return [];
    },
  );

  for (const [target, { manifest }] of Object.entries(input.overrides ?? {})) {
    if (!isTarget(target, 'overrides', target)) continue;
    nativeOf(declared, target).manifest = manifest;
    // Claude Code adds a manifest's hooks to the usual file; the other hosts take them in its place.
    if ('hooks' in manifest && target !== 'claude') nativeOf(declared, target).replaces.add('hooks');
    for (const key of ['name', 'version'].filter((shared) => shared in manifest)) {
      log.error('invalid-manifest', {
        message: `\`${key}\` is the same for every target, and cannot be overridden.`,
        fix: `Remove it, and keep the \`${key}\` at the top of the file.`,
        at: config.at('overrides', target, 'manifest', key),
      });
    }
  }
  return declared;
}
