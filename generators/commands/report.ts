import { estimateTokenCount } from 'tokenx';
import { readFrontmatter } from '../formats/frontmatter.js';
import { parametersOf } from '../formats/references.js';
import { bytesOf } from '../io/content.js';
import type { CompileOptions } from '../model/api/build.js';
import type { BudgetUse, FeatureRow, Report, SkillCost } from '../model/api/report.js';
import { type Feature, features } from '../model/features.js';
import type { Project } from '../model/project.js';
import { isBundled, variablesOf } from '../model/server.js';
import type { Bundle, Target } from '../model/target.js';
import { allNodes } from '../model/text.js';
import { compile, targetById } from './compile.js';

/** What each target keeps, emulates and loses of a source, and what its skills cost in context. */
export async function report(options: Pick<CompileOptions, 'source' | 'targets'> = {}): Promise<Report> {
  const { ok, diagnostics, project, bundles, skipped } = await compile(options);
  if (!ok || !project) return { ok, diagnostics, targets: [], features: [], skills: [], budgets: [] };
  const targets = [...bundles.map(({ target }) => target), ...skipped.map(({ target }) => targetById(target))];
  return {
    ok,
    diagnostics,
    name: project.manifest.name,
    version: project.manifest.version,
    targets: targets.map(({ id, host, checked }) => {
      const bundle = bundles.find(({ target }) => target.id === id);
      return {
        target: id,
        host,
        checked,
        built: bundle !== undefined,
        alwaysTokens: bundle ? estimateTokenCount(listing(bundle)) : 0,
      };
    }),
    features: featureRows(targets, usedFeatures(project)),
    skills: skillCosts(bundles),
    budgets: bundles.flatMap(budgetUses),
  };
}

/** The support table in the docs is made from these rows too. */
export function featureRows(targets: readonly Target[], used: Partial<Record<Feature, boolean>> = {}): FeatureRow[] {
  return features.map((feature) => ({
    feature,
    used: used[feature] ?? true,
    targets: Object.fromEntries(
      targets.map(({ id, supports }) => [id, { level: supports[feature][0], reason: supports[feature][1] }]),
    ),
  }));
}

function usedFeatures({ skills, servers, settings, agents, hooks, instructions }: Project): Record<Feature, boolean> {
  const takesArguments = ({ body, frontmatter }: Project['skills'][number]) =>
    parametersOf(frontmatter).declared ||
    [...allNodes(body.nodes)].some(
      (node) => node.kind === 'arguments' || (node.kind === 'words' && /\$ARGUMENTS|\{\{args\}\}/.test(node.text)),
    );
  return {
    skills: skills.length > 0,
    arguments: skills.some(takesArguments),
    'user-only': skills.some(({ frontmatter }) => frontmatter['disable-model-invocation'] === true),
    'stdio servers': servers.some((server) => server.transport === 'stdio' && !isBundled(server)),
    'remote servers': servers.some(({ transport }) => transport !== 'stdio'),
    'bundled servers': servers.some(isBundled),
    variables: servers.some((server) => variablesOf(server).length > 0),
    settings: settings.length > 0,
    agents: agents.length > 0,
    hooks: hooks.length > 0,
    instructions: instructions !== undefined,
  };
}

type ShippedSkill = Bundle['contents']['skills'][number];

function entryOf({ name, description, userOnly }: ShippedSkill, { budget }: Target): string {
  return userOnly ? '' : `${name}: ${budget?.sendsDescriptions === false ? '' : description}\n`;
}

function listing({ contents, target }: Bundle): string {
  return contents.skills.map((skill) => entryOf(skill, target)).join('');
}

function textOf({ path }: ShippedSkill, { tree }: Bundle): string {
  const file = tree.get(path);
  return file ? bytesOf(file).toString() : '';
}

/** Each skill as the first target that ships it has it; the others differ by a line or two. */
function skillCosts(bundles: readonly Bundle[]): SkillCost[] {
  const costs = new Map<string, SkillCost>();
  for (const bundle of bundles.toSorted(
    (a, b) =>
      Number(a.target.budget?.sendsDescriptions === false) - Number(b.target.budget?.sendsDescriptions === false),
  )) {
    for (const skill of bundle.contents.skills.filter(({ name }) => !costs.has(name))) {
      const { body } = readFrontmatter(textOf(skill, bundle), skill.path);
      costs.set(skill.name, {
        name: skill.name,
        always: estimateTokenCount(entryOf(skill, bundle.target)),
        onUse: estimateTokenCount(body),
      });
    }
  }
  return [...costs.values()].sort((a, b) => b.onUse - a.onUse);
}

function budgetUses(bundle: Bundle): BudgetUse[] {
  const { id: target, budget = {} } = bundle.target;
  const { skills } = bundle.contents;
  const largest = (limit: 'description' | 'body', size: (skill: ShippedSkill) => number): BudgetUse[] => {
    const allowed = budget[limit];
    const [most] = allowed
      ? skills.map((skill) => ({ skill: skill.name, used: size(skill) })).sort((a, b) => b.used - a.used)
      : [];
    return allowed && most ? [{ target, limit, ...most, allowed }] : [];
  };
  return [
    ...(budget.listing && skills.length > 0
      ? [{ target, limit: 'listing' as const, used: listing(bundle).length, allowed: budget.listing }]
      : []),
    ...largest('description', ({ description }) => description.length),
    ...largest('body', (skill) => Buffer.byteLength(textOf(skill, bundle))),
  ];
}
