import { posix } from 'node:path';
import { receiptPath, type Scope } from '../../hosts/install/places.js';
import { openMachine } from '../../io/machine.js';
import type { ScopeKind, ScopeOptions } from '../../model/api/install.js';
import { UsageError } from '../../model/diagnostic.js';
import type { Machine } from '../../model/machine.js';

function scopeAt(kind: ScopeKind, folder: string, machine: Machine): Scope {
  const root = machine.resolve(folder);
  if (kind === 'project' && machine.kindOf(root) !== 'folder') throw new UsageError(`There is no folder ${folder}.`);
  return { kind, root, machine };
}

/** The one scope that a change is for. */
export function chosenScope({ user, project, env }: ScopeOptions): Scope {
  if (Boolean(user) === (project !== undefined) || project === '')
    throw new UsageError('Give either --user, or --project and a folder.');
  const machine = openMachine(env);
  return project === undefined ? scopeAt('user', machine.home, machine) : scopeAt('project', project, machine);
}

/** The scopes that were named, or else the user's and the nearest project that has an install. */
export function scopesToRead({ user, project, env }: ScopeOptions): Scope[] {
  const machine = openMachine(env);
  const nearest = (folder: string): Scope | undefined => {
    const scope = scopeAt('project', folder, machine);
    if (machine.kindOf(receiptPath(scope))) return scope;
    const isTop = posix.dirname(folder) === folder || !folder.includes('/') || machine.kindOf(`${folder}/.git`);
    return isTop ? undefined : nearest(posix.dirname(folder));
  };
  const here = machine.resolve('.');
  return [
    ...(user || project === undefined ? [scopeAt('user', machine.home, machine)] : []),
    ...(project !== undefined ? [scopeAt('project', project, machine)] : []),
    ...(!user && project === undefined ? [nearest(here) ?? scopeAt('project', here, machine)] : []),
  ];
}
