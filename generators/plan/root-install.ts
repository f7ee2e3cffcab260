import { type Log, startOf } from '../model/diagnostic.js';
import type { Bundle } from '../model/target.js';
import type { Place } from './build.js';

export interface RootPlace extends Place {
  /** The output folder's path in the repository. */
  outPath: string;
  ignores(file: string): boolean;
}

/** Reports what would keep the repository's plain URL from installing the built bundles. */
export function checkRootInstall(bundles: readonly Bundle[], root: RootPlace, log: Log): void {
  const { outPath, show } = root;
  const installed = bundles.filter(({ target }) => target.root);
  const places = installed.flatMap(({ target, tree }) => [
    ...[...tree.keys()].slice(0, 1).map((path) => `${outPath}/${target.id}/${path}`),
    `${target.root?.path}/x`,
  ]);
  const ignored = places.find(root.ignores)?.replace(/\/x$/, '');
  if (ignored) {
    const message = `A .gitignore keeps ${ignored} out of the repository, where installers would look for it.`;
    log.warning('root-install', {
      message,
      fix: 'Remove that rule, and commit what the build writes.',
      at: startOf(show('.gitignore')),
    });
  }
  const universal = installed.find(({ target }) => target.id === 'universal');
  if (universal) checkSkillsDiscovery(universal, root, log);
}

/** The `skills` CLI takes the first copy of a skill that it finds, and looks in these places before .agents/skills. */
function checkSkillsDiscovery({ contents }: Bundle, { disk, show }: Place, log: Log): void {
  const inTopFolders = disk.namesIn('').flatMap((name) => (name.startsWith('.') ? [] : `${name}/SKILL.md`));
  for (const path of ['skills', 'SKILL.md', ...inTopFolders].filter((place) => disk.kindOf(place) !== undefined)) {
    log.error('root-install', {
      message: `\`npx skills add\` would take ${path} at the repository's root in place of the built skills.`,
      fix:
        path === 'skills'
          ? 'Move the source into a folder of its own, as in skills-src/skills.'
          : 'Move the skill to skills-src/skills/<name>/.',
      at: startOf(show(path)),
    });
  }
  const lock = disk.kindOf('skills-lock.json') === 'file' ? disk.read('skills-lock.json').bytes : undefined;
  const listed = contents.skills.find(({ name }) => lock?.includes(`${JSON.stringify(name)}:`));
  if (listed) {
    const message = `skills-lock.json lists \`${listed.name}\`, so \`npx skills add\` would pass over the copy in .agents/skills.`;
    log.error('root-install', {
      message,
      fix: 'Remove that entry: this repository builds the skill, and need not install it.',
      at: startOf(show('skills-lock.json')),
    });
  }
}
