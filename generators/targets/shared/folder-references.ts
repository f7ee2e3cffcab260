import type { FlatText } from '../../formats/flatten.js';
import { startsLink } from '../../formats/links.js';
import { codeSpan } from '../../formats/markdown.js';
import type { Reference } from '../../formats/references.js';
import { folderOf, inFolder, isWithin, relativeFrom, resolveFrom } from '../../model/paths.js';
import type { Draft } from './profile.js';
import { reachable } from './relink.js';
import type { Place } from './render.js';

/** The skill's folder or the plugin root with its path: the host's own variable, else a relative link or a marker. */
export function translateFolder(
  { kind, path, quote = '', start }: Reference & { kind: 'skill-dir' | 'plugin-root' },
  flat: FlatText,
  place: Place,
  marker: (name: string, meaning: string) => string,
  draft: Draft,
): string {
  const { dialect } = place;
  const own = place.skillFolder;
  const base = kind === 'plugin-root' ? '' : (place.sourceFolder ?? folderOf(place.file));
  const source = resolveFrom(base, path);
  const isOwnFolder = kind === 'skill-dir' && source === base;
  const isRoot = kind === 'plugin-root' && source === '' && draft.profile.layout === 'plugin';
  const located = isOwnFolder ? own : isRoot ? '' : reachable(source, place, draft);
  if (located === undefined) {
    const exists = source !== undefined && draft.project.paths.has(source);
    draft.log.warning(exists ? 'link-leaves-bundle' : 'missing-file', {
      message: `${source || (exists ? 'The plugin root' : path)} ${exists ? 'does not ship with this file' : 'is not among the files that ship'}.`,
      fix: exists
        ? "Put the file in the skill's folder, as a copy or a symbolic link."
        : 'Add the file, or correct the path.',
      at: flat.at(start),
    });
  }
  // With nothing to follow, the path is kept as written.
  const output = located ?? resolveFrom(kind === 'plugin-root' ? '' : (own ?? ''), path) ?? path.slice(1);
  const slash = path.endsWith('/') ? '/' : '';
  const from = (folder: string, variable: string) => inFolder(variable + quote, relativeFrom(folder, output)) + slash;
  const bySkill =
    own !== undefined && (kind === 'skill-dir' || (located !== undefined && draft.profile.layout !== 'plugin'));
  if (bySkill && dialect.skillDir && (isWithin(own, output) || !dialect.pluginRoot))
    return from(own, dialect.skillDir(own));
  if (dialect.pluginRoot) return from('', dialect.pluginRoot);
  if (startsLink(flat.text, start)) return (relativeFrom(folderOf(place.output), output) || '.') + slash;
  if (bySkill) {
    const inside = isWithin(own, place.output);
    return from(
      own,
      marker('skill-dir', inside ? "the folder that holds this skill's SKILL.md" : `the folder ${codeSpan(own)}`),
    );
  }
  const plugin = `the folder of the ${codeSpan(draft.project.manifest.name)} plugin`;
  const where =
    draft.profile.layout !== 'plugin'
      ? ', which is not installed with this file'
      : own === undefined
        ? ''
        : ", two levels above this skill's folder";
  return from('', marker('plugin-root', plugin + where));
}
