export const features = [
  'skills',
  'arguments',
  'user-only',
  'stdio servers',
  'remote servers',
  'bundled servers',
  'variables',
  'settings',
  'agents',
  'hooks',
  'instructions',
] as const;

export type Feature = (typeof features)[number];

export type Support = ['native'] | ['emulated' | 'lost', reason: string];

/** How a target's output was checked. */
export type Checked = 'real host' | 'schema' | 'documentation only';
