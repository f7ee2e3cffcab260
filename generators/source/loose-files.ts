import { startOf } from '../model/diagnostic.js';
import { isWithin, withFolders } from '../model/paths.js';
import type { SupportFile } from '../model/project.js';
import { type Context, renderedName } from './context.js';
import { type Declared, nativeOf } from './declared.js';
import { hostFiles } from './host-files.js';
import type { Layout } from './layout.js';
import { readSupportFiles } from './support-files.js';

/** Reads the loose files, and then the held-back ones that anything read so far names, until no more are named. */
export function readLooseFiles(layout: Layout, named: string[], context: Context): Map<string, SupportFile> {
  const files = readSupportFiles(layout.loose, undefined, context);
  while (named.length > 0 && layout.heldBack.size > 0) {
    const wanted = new Set(named.splice(0));
    const released = [...layout.heldBack].filter((path) =>
      [...withFolders([renderedName(path, context)])].some((part) => part && wanted.has(part)),
    );
    for (const path of released) layout.heldBack.delete(path);
    for (const [path, file] of readSupportFiles(released, undefined, context)) files.set(path, file);
  }
  return files;
}

/** Notes the loose files that one host acts on, and keeps from the others those that they would load as components. */
export function setAsideNativeFiles(files: Map<string, SupportFile>, declared: Declared): void {
  const host = hostFiles.find(({ target }) => target === (declared.origin === 'hostpack' ? 'claude' : declared.origin));
  if (!host) return;
  for (const [place, what] of Object.entries(host.only ?? {})) {
    const first = [...files.keys()].find((path) => isWithin(place, path));
    if (first)
      nativeOf(declared, host.target).only.push({
        what: `the ${what} in ${place}`,
        at: startOf(first),
        guarantee: true,
      });
  }
  for (const [path, file] of files) {
    if (!/^(agents\/[^/]*|commands\/.*)\.md$/.test(path)) continue;
    files.delete(path);
    if (declared.origin === host.target) nativeOf(declared, host.target).files.set(path, file);
  }
}
