import { type Scope, shown } from '../../hosts/install/places.js';
import { hosts } from '../../hosts/install/rows.js';
import type { HostUse, Placed } from '../../model/api/install.js';
import type { Item } from './receipt.js';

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
