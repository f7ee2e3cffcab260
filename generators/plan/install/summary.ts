import { type Scope, shown } from '../../hosts/install/places.js';
import { hosts } from '../../hosts/install/rows.js';
import type { Item } from './receipt.js';

/** One installed thing, and the hosts that use it. */
export type Placed = Pick<Item, 'part' | 'name' | 'path' | 'hosts'>;

/** What the user does next in one host. */
export interface HostUse {
  host: string;
  name: string;
  /** What to type for each skill; empty where only the model picks one. */
  invoke: string[];
  skills: string[];
  servers: string[];
  /** What the host loads only once the user has trusted the folder. */
  needsTrust: ('skill' | 'server')[];
}

export function placedOf(items: readonly Item[], scope: Scope): Placed[] {
  return items.flatMap(({ part, name, path, hosts }) =>
    hosts.length > 0 ? { part, name, path: shown(path, scope), hosts } : [],
  );
}

/** `modelOnly` names the skills that a user cannot invoke. */
export function usesOf(items: readonly Item[], modelOnly: readonly string[], scope: Scope): HostUse[] {
  return hosts.flatMap(({ id, name, invoke, trust }) => {
    const own = items.filter((item) => item.hosts.includes(id));
    if (own.length === 0) return [];
    const names = (...parts: Item['part'][]) => [
      ...new Set(own.flatMap((item) => (parts.includes(item.part) ? item.name : []))),
    ];
    const skills = names('skill', 'command');
    return {
      host: id,
      name,
      invoke: invoke ? skills.filter((skill) => !modelOnly.includes(skill)).map(invoke) : [],
      skills,
      servers: names('server'),
      needsTrust: (trust?.[scope.kind] ?? []).filter((part) => names(part).length > 0),
    };
  });
}
