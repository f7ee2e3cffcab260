// What a host loaded, held against what the source gives.
import { join } from 'node:path';
import { asData, lookUp } from '../../model/data.js';
import type { Project } from '../../model/project.js';
import { variablesOf } from '../../model/server.js';
import type { Bundle } from '../../model/target.js';
import type { Failure, HostResult, Visit } from '../../model/verdict.js';
import { count } from '../../model/wording.js';
import { parseJson } from '../probes/answers.js';
import type { Loaded, LoadedPart } from '../probes/probe.js';
import { checkServerVisit, filesBelowRoot, reaches, type Surroundings, slotsOf, variablesIn } from './arrivals.js';
import { instructionsHook, type StoodIn } from './bundle.js';
import { type HookEntry, serverId } from './entries.js';

export interface Evidence extends Surroundings {
  project: Project;
  bundle: Bundle;
  declared: Omit<StoodIn, 'tree'>;
  /** The text of one of the bundle's files. */
  read(path: string): string;
  loaded: Loaded;
  /** Lines from the host that may say why something is missing. */
  remarks: string[];
  visits: Visit[];
}

export type Comparison = Pick<HostResult, 'checked' | 'notChecked' | 'failures' | 'warnings'>;

const entities = { '&lt;': '<', '&gt;': '>', '&quot;': '"', '&amp;': '&' };
/** Copilot's own names for two of Claude Code's events. */
const eventAliases = { userpromptsubmitted: 'userpromptsubmit', agentstop: 'stop' };

/** Hosts escape markup and fold lines, which changes no word. */
function plain(text: string): string {
  return text
    .replace(/&(lt|gt|quot|amp);/g, (entity) => lookUp(entities, entity) ?? entity)
    .replace(/\s+/g, ' ')
    .trim();
}

function eventKey(event: string): string {
  return lookUp(eventAliases, event.toLowerCase()) ?? event.toLowerCase();
}

export function compare(evidence: Evidence): Comparison {
  const { bundle, loaded, declared } = evidence;
  const { skills, commands, agents } = bundle.contents;
  const result: Comparison = { checked: {}, notChecked: [...declared.withheld], failures: [], warnings: [] };
  compareParts('skill', skills, loaded.skills, evidence, result);
  compareDescriptions(evidence, result);
  compareParts('command', commands, loaded.commands, evidence, result);
  compareParts('agent', agents, loaded.agents, evidence, result);
  compareHooks(evidence, result);
  compareServers(evidence, result);
  compareInstructions(evidence, result);
  for (const reason of loaded.errors) {
    if (result.failures.some((failure) => failure.reason?.includes(reason))) continue;
    // Every declared skill is accounted for, so this is about a support file, such as a template for skills.
    if (reason.includes('SKILL.md')) result.warnings.push(`The host complains of a file that is no skill: ${reason}`);
    else
      result.failures.push({ code: 'not-loaded', message: 'The host reports a part that it could not load.', reason });
  }
  const known = new Set([...skills, ...commands].map(({ name }) => name));
  for (const { name } of loaded.skills) {
    if (!known.has(name))
      result.warnings.push(`The host also loads \`${name}\`, which the source does not declare as a skill.`);
  }
  return result;
}

function missing(what: string, clues: string[], { loaded, remarks }: Evidence): Failure {
  const isAbout = (line: string) => clues.some((clue) => line.replaceAll('\\', '/').includes(clue));
  const lines = [loaded.errors, remarks].map((said) => said.filter(isAbout)).find((found) => found.length > 0);
  const reason = lines && [...new Set(lines)].join('\n');
  return {
    code: 'not-loaded',
    message: `${what} did not load${reason ? '' : ', and the host gave no reason'}.`,
    reason,
  };
}

function compareParts(
  kind: 'skill' | 'command' | 'agent',
  wanted: { name: string; path: string }[],
  found: LoadedPart[] | undefined,
  evidence: Evidence,
  result: Comparison,
): void {
  if (wanted.length === 0) return;
  if (!found) return void result.notChecked.push(`${count(wanted.length, kind)}, which the host does not list`);
  result.checked[`${kind}s`] = wanted.length;
  const names = new Set(found.map(({ name }) => name));
  for (const { name, path } of wanted) {
    if (!names.has(name)) result.failures.push(missing(`The ${kind} \`${name}\` (${path})`, [path], evidence));
  }
}

function compareDescriptions({ bundle, loaded }: Evidence, result: Comparison): void {
  const found = new Map(loaded.skills.map(({ name, description }) => [name, description]));
  for (const { name, description } of bundle.contents.skills.filter((skill) => found.has(skill.name))) {
    const read = found.get(name);
    if (read === undefined) {
      result.notChecked.push(`the description of \`${name}\`, which the host does not show`);
      continue;
    }
    result.checked.descriptions = (result.checked.descriptions ?? 0) + 1;
    // Claude Code appends `when_to_use` after a dash.
    if (plain(read) === plain(description) || plain(read).startsWith(`${plain(description)} - `)) continue;
    const message = `The description of the skill \`${name}\` should be ${JSON.stringify(description)}, but the host read another.`;
    result.failures.push({ code: 'loaded-differently', message, reason: read });
  }
}

function compareHooks(evidence: Evidence, result: Comparison): void {
  const { bundle, declared, loaded, visits } = evidence;
  const listed = [...(loaded.hooks ?? [])];
  const events = new Set(declared.hooks.map(({ event }) => event));
  const unread = bundle.contents.hookEvents.filter(
    (event) => !events.has(event) && !listed.some((hook) => eventKey(hook.event) === eventKey(event)),
  );
  result.failures.push(...unread.map((event) => missing(`The ${event} hook`, [event], evidence)));
  if (declared.hooks.length === 0) return;
  result.checked.hooks = declared.hooks.length;
  let idle = 0;
  // Those with a stand-in go first, because they can be told apart.
  for (const hook of declared.hooks.toSorted((a, b) => Number(!a.id) - Number(!b.id))) {
    const isSame = ({ event, command }: (typeof listed)[number]) =>
      eventKey(event) === eventKey(hook.event) && (!hook.id || !command || command.includes(hook.id));
    const index = listed.findIndex(isSame);
    const visit = visits.find(({ id }) => id === hook.id);
    if (index === -1) result.failures.push(missing(describeHook(hook), [hook.event, 'hooks'], evidence));
    else result.failures.push(...checkHook(hook, listed.splice(index, 1)[0]?.command, visit, evidence));
    if (index !== -1 && hook.id && !visit) idle++;
  }
  if (idle > 0) {
    const why =
      loaded.sent === undefined
        ? 'the host runs none until the user approves'
        : 'a plain turn does not cause the event';
    result.notChecked.push(`the firing of ${count(idle, 'hook')}: ${why}`);
  }
}

function describeHook({ event, words }: HookEntry): string {
  return `The ${event} hook${words.length > 0 ? ` \`${words.join(' ').slice(0, 120)}\`` : ''}`;
}

function checkHook(
  hook: HookEntry,
  command: string | undefined,
  visit: Visit | undefined,
  evidence: Evidence,
): Failure[] {
  const { loaded, paths, exists } = evidence;
  const { event, matcher = '', handler, id, words } = hook;
  const isDue = eventKey(event) === 'sessionstart' && /^\*?$|startup/.test(matcher) && !handler.async && !handler.if;
  if (id && isDue && !visit && loaded.sent !== undefined)
    return [
      { code: 'not-loaded', message: `${describeHook(hook)} is listed, but did not run when the session began.` },
    ];
  const isReached = (file: string) =>
    visit
      ? visit.words.some((word) => reaches(word, file, visit.cwd ?? '', exists))
      : exists(join(loaded.root ?? '', file)) && (command?.includes(file) ?? true);
  return words
    .flatMap((word, index) => filesBelowRoot(word, index === 0, paths))
    .filter((file) => !isReached(file))
    .map((file) => ({
      code: 'file-not-reached',
      message: `The ${event} hook cannot reach ${file}${visit ? `: it got ${JSON.stringify(visit.words.join(' '))}` : ' in the installed plugin'}, and no such file exists.`,
    }));
}

function compareServers(evidence: Evidence, result: Comparison): void {
  const { project, bundle, declared, loaded, visits } = evidence;
  const isAuthors = lookUp(project.native, bundle.target.id)?.replaces.has('servers');
  for (const name of new Set(bundle.contents.servers)) {
    const entry = asData(declared.servers.get(name));
    if (entry.enabled === false || entry.type === 'ws') {
      result.notChecked.push(
        `the server \`${name}\`, which ${entry.type === 'ws' ? 'speaks WebSocket' : 'is turned off'}`,
      );
      continue;
    }
    result.checked.servers = (result.checked.servers ?? 0) + 1;
    const found = loaded.servers?.find((server) => server.name === name);
    const visit = visits.find(({ id }) => id === serverId(name));
    if (!found) result.failures.push(missing(`The server \`${name}\``, [name, 'mcp.json'], evidence));
    else if (found.problem !== undefined || !visit)
      result.failures.push({
        code: 'not-loaded',
        message: `The host did not connect to the server \`${name}\`.`,
        reason: found.problem,
      });
    if (!visit) continue;
    const source = project.servers.find((server) => server.name === name);
    const wanted = new Set(source && !isAuthors ? variablesOf(source).map((variable) => variable.name) : []);
    result.failures.push(
      ...checkServerVisit(name, entry, visit, (variable) => isAuthors || wanted.has(variable), evidence),
    );
    const passed = new Set(slotsOf(entry).flatMap(({ written }) => variablesIn(written)));
    for (const variable of [...wanted].filter(
      (each) => !passed.has(each) && !JSON.stringify(entry.cwd ?? '').includes(each),
    ))
      result.notChecked.push(`${variable}, which this bundle cannot pass to the server \`${name}\``);
  }
}

function compareInstructions({ bundle, declared, loaded, read }: Evidence, result: Comparison): void {
  if (!bundle.contents.instructions) return;
  if (loaded.sent === undefined) return void result.notChecked.push('whether the instructions reach the model');
  result.checked.instructions = 1;
  const sent = plain(loaded.sent);
  const pieces = declared.hooks.flatMap(({ handler }) => instructionsHook.exec(String(handler.command))?.[1] ?? []);
  const texts = pieces.map((path) =>
    String(asData(asData(parseJson(read(path))).hookSpecificOutput).additionalContext),
  );
  // Gemini CLI fills in a context file's imports, so there the file's heading in the prompt is what is looked for.
  const hasArrived =
    texts.length > 0
      ? texts.every((text) => sent.includes(plain(text)))
      : sent.includes(plain(`Context from: ${loaded.root}`));
  if (!hasArrived) result.failures.push({ code: 'not-loaded', message: 'The instructions did not reach the model.' });
}
