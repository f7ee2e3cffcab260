import { hasScope, type Scope } from '../../hosts/install/places.js';
import { allHosts, hosts } from '../../hosts/install/rows.js';
import type { Project } from '../../model/project.js';
import { type Job, want } from './job.js';
import { layoutOf } from './layout.js';
import { placeBundle } from './place-bundle.js';
import type { Goal } from './plan.js';
import { hostsOf, type Item, idOf, type Receipt } from './receipt.js';

export interface Request {
  project: Project;
  /** The host ids that the user gave or chose, with `all` if that was among them. */
  named: readonly string[];
  /** Those that were found on the machine, if that was asked for. */
  detected: readonly string[];
  force: boolean;
}

/**
 * A scope has one version of a bundle, so the hosts that have it already are planned again with the new ones; that also
 * lets them move into a folder that they now share. What was installed under another home variable stays as it is.
 */
export function installGoal({ project, named, detected, force }: Request, receipt: Receipt, scope: Scope): [Goal, Job] {
  const { name, version } = project.manifest;
  const old = receipt.bundles.find((bundle) => bundle.name === name)?.items ?? [];
  const movable = scope.kind === 'user' ? hosts.filter(({ id }) => old.some((item) => item.hosts.includes(id))) : [];
  const layouts = new Map(movable.map((host) => [host.id, layoutOf(scope, [host])]));
  const isElsewhere = (item: Item, id: string) => layouts.get(id)?.holds(item, name) === false;
  const away = old.flatMap((item) => item.hosts.filter((id) => isElsewhere(item, id)));
  const ids = new Set([...named, ...detected, ...hostsOf(old).filter((id) => !away.includes(id))]);
  const job: Job = {
    project,
    scope,
    receipt,
    hosts: hosts.filter((host) => ids.has(host.id) && hasScope(host, scope.kind)),
    ownFolderFor: ids.has(allHosts) ? [...named, ...hostsOf(old.filter(({ part }) => part === 'skill'))] : undefined,
    wanted: new Map(),
    manual: [],
    needFiles: new Set(),
    aboutSource: [],
    aboutMachine: [],
  };
  placeBundle(job);

  const untouched = old.flatMap((item) => {
    const others = item.hosts.filter((id) => !ids.has(id) || isElsewhere(item, id));
    const wanted = job.wanted.get(idOf(item));
    if (wanted) want(job, { ...wanted, hosts: others });
    return wanted || (others.length === 0 && item.hosts.length > 0) ? [] : { ...item, hosts: others };
  });
  return [{ name, version, wanted: [...job.wanted.values()], untouched, force, keepsEdits: false }, job];
}
