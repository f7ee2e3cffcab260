import { startOf } from '../../model/diagnostic.js';
import { features } from '../../model/features.js';
import { foldPath } from '../../model/paths.js';
import { keyAt, type Project, shipsTo } from '../../model/project.js';
import type { Emission, Origin, Target } from '../../model/target.js';
import { textFile } from '../../model/tree.js';
import { startDraft } from './draft.js';
import { leaveHookOut } from './hooks.js';
import { installPage } from './install-page.js';
import { leaveInstructionsOut } from './instructions.js';
import { addLooseFiles, addNativeFiles } from './plugin.js';
import type { Draft, Profile } from './profile.js';

export interface TargetDefinition extends Omit<Target, 'id' | 'host' | 'emit' | 'supports'> {
  /** What the host lacks or does in another way; the rest is native. */
  supports: Partial<Target['supports']>;
  profile: Profile;
  /** Adds what is particular to the host. Loose files, INSTALL.md and the reports of lost parts are added afterwards. */
  build(draft: Draft, origin: Origin): void;
  /** The marketplace's name, when the host refuses the one that it would have. */
  marketplaceName?(wanted: string, draft: Draft): string;
  /** Loose files that the host would act on, with what it does. */
  liveFiles?: [pattern: RegExp, effect: string][];
  /** Sentences for INSTALL.md on what is left to do. */
  afterInstall?(draft: Draft): string[];
}

export function defineTarget(definition: TargetDefinition): Target {
  const { profile, build, marketplaceName, liveFiles, afterInstall, ...facts } = definition;
  const supports = Object.fromEntries(
    features.map((feature) => [feature, facts.supports[feature] ?? ['native']]),
  ) as Target['supports'];

  function emit(project: Project): Emission {
    const draft = startDraft(project, profile);
    const { contents, tree, native, log } = draft;
    const { name, version, repository: url, installFromRoot: fromRoot } = project.manifest;
    const wanted = native.marketplaceName ?? name;
    const origin = { name, version, url, fromRoot, marketplace: marketplaceName?.(wanted, draft) ?? wanted };
    build(draft, origin);
    if (profile.layout === 'plugin') addNativeFiles(draft);
    const { instructions, ...lists } = contents;
    const isEmpty =
      !instructions && native.only.length === 0 && Object.values(lists).every((list) => list.length === 0);
    if (isEmpty) tree.clear();
    // A target with no place for skills is not expected to carry the rest of a plugin.
    if (supports.skills[0] !== 'lost') reportLostParts(supports, draft);
    reportRewrittenNames(draft);
    if (profile.layout === 'plugin' && !isEmpty) {
      // The author's own INSTALL.md ships untouched, like the README.
      const page = [...project.files.keys()].some((path) => foldPath(path) === 'install.md')
        ? `INSTALL-${profile.id}.md`
        : 'INSTALL.md';
      tree.set(page, textFile(installPage(facts.routes(origin), afterInstall?.(draft) ?? [], draft)));
      for (const [path, { file }] of project.origin === profile.id ? [] : project.files) {
        const effect = tree.has(path) ? undefined : liveFiles?.find(([pattern]) => pattern.test(path))?.[1];
        if (effect)
          log.warning('file-becomes-live', {
            message: `${profile.host} ${effect}.`,
            fix: 'If that is not meant, move the file or name it in `exclude`.',
            at: startOf(file),
          });
      }
      addLooseFiles(draft);
    }
    return { tree, contents, origin, diagnostics: log.diagnostics };
  }

  return { ...facts, supports, id: profile.id, host: profile.host, emit };
}

function reportLostParts(supports: Target['supports'], draft: Draft): void {
  const { project, profile, log } = draft;
  const reasonLost = ([level, reason]: Target['supports']['agents']) => (level === 'lost' ? reason : undefined);
  const [agents, hooks, instructions] = [supports.agents, supports.hooks, supports.instructions].map(reasonLost);
  for (const agent of agents ? project.agents.filter((each) => shipsTo(each, profile.id)) : []) {
    const fix = 'If skills rely on the agent, say in them what to do without it.';
    log.warning('agent-left-out', { message: `The agent is left out: ${agents}.`, fix, at: startOf(agent.file) });
  }
  if (hooks && !draft.native.replaces.has('hooks')) for (const hook of project.hooks) leaveHookOut(hook, hooks, draft);
  if (instructions) leaveInstructionsOut(instructions, draft);
  for (const [target, { only }] of Object.entries(project.native)) {
    for (const { what, at, guarantee } of target === profile.id ? [] : only) {
      const fix = guarantee
        ? 'If the plugin is unsafe or useless without it, leave these targets out of `targets`.'
        : 'Nothing.';
      log[guarantee ? 'warning' : 'note']('host-only', {
        message: `Only the \`${target}\` target gets ${what}.`,
        fix,
        at,
      });
    }
  }
  if (profile.layout !== 'plugin' && Object.keys(draft.native.manifest).length > 0) {
    log.warning('key-left-out', {
      message: `The \`${profile.id}\` target has no manifest to override.`,
      fix: `Remove [overrides.${profile.id}].`,
      at: project.manifest.at,
    });
  }
}

function reportRewrittenNames({ project, profile, log }: Draft): void {
  const { loadedName, host, id } = profile;
  for (const skill of loadedName ? project.skills : []) {
    const name = loadedName?.(skill.name);
    if (name === skill.name || !shipsTo(skill, id) || skill.nativeTo.includes(id)) continue;
    const clashes = project.skills.some(
      (other) => other !== skill && shipsTo(other, id) && loadedName?.(other.name) === name,
    );
    log[clashes ? 'error' : 'warning']('host-name-rule', {
      message: `${host} lists the skill \`${skill.name}\` as \`${name}\`${clashes ? ', the same as another skill' : ''}.`,
      fix: 'Use lower-case letters, digits and hyphens.',
      at: keyAt(skill, 'name'),
    });
  }
}
