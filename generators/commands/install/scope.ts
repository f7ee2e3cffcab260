import { posix } from 'node:path';
import { receiptPath, type Scope } from '../../hosts/install/places.js';
import { openMachine } from '../../io/machine.js';
import type { ScopeKind, ScopeOptions } from '../../model/api/install.js';
import { UsageError } from '../../model/diagnostic.js';
import type { Machine } from '../../model/machine.js';

function scopeAt(kind: ScopeKind, folder: string, machine: Machine): Scope {
  if (folder === '') throw new UsageError('Give --project a folder.');
  const root = machine.resolve(folder);
  if (kind === 'project' && machine.kindOf(root) !== 'folder') throw new UsageError(`There is no folder ${folder}.`);
  return { kind, root, machine };
}

/** The one scope that a change is for. */
export function chosenScope({ user, project, env }: ScopeOptions): Scope {
  if (Boolean(user) === (project !== undefined)) throw new UsageError('Give either --user, or --project and a folder.');
  const machine = openMachine(env);
  return project === undefined ? scopeAt('user', machine.home, machine) : scopeAt('project', project, machine);
}

/** The nearest folder that has an install or is a repository, else the current one. */
function currentProject(machine: Machine): Scope[] {
  const here = machine.resolve('.');
  for (let folder = here; folder.includes('/'); folder = posix.dirname(folder)) {
    const scope = scopeAt('project', folder, machine);
    if (machine.kindOf(receiptPath(scope))) return [scope];
    if (folder !== machine.home && machine.kindOf(`${folder}/.git`)) return [scope];
    if (posix.dirname(folder) === folder) break;
  }
  // The home's host folders are the user scope's, and would all count twice.
  return here === machine.home ? [] : [scopeAt('project', here, machine)];
}

/** The scopes that were named, or else the user's and the current project. */
export function scopesToRead({ user, project, env }: ScopeOptions): Scope[] {
  const machine = openMachine(env);
  return [
    ...(user || project === undefined ? [scopeAt('user', machine.home, machine)] : []),
    ...(project !== undefined ? [scopeAt('project', project, machine)] : []),
    ...(!user && project === undefined ? currentProject(machine) : []),
  ];
}
