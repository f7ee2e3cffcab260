import { allHosts, checkHostIds } from '../hosts/install/rows.js';
import type { UninstallOptions, UninstallResult } from '../model/api/install.js';
import { listOf, suggest } from '../model/wording.js';
import { hostsOf } from '../plan/install/receipt.js';
import { placedOf } from '../plan/install/summary.js';
import { changeScope } from './install/change.js';
import { chosenScope } from './install/scope.js';

/** Takes back what `install` wrote, for the `targets` or else for every host. */
export async function uninstall(options: UninstallOptions): Promise<UninstallResult> {
  const { name, targets = [], force = false } = options;
  checkHostIds(targets);
  const scope = chosenScope(options);
  const goes = (host: string) => targets.length === 0 || targets.includes(allHosts) || targets.includes(host);
  let version: string | undefined;

  const { plan, ...result } = await changeScope(scope, options, ({ bundles }, log, wasInterrupted) => {
    const bundle = bundles.find((known) => known.name === name);
    if (!bundle) {
      const names = bundles.map((known) => known.name);
      // The run that was killed may have been this very uninstall, at its last step.
      log[wasInterrupted ? 'note' : 'error']('not-installed', {
        message: `\`${name}\` is not installed ${scope.kind === 'user' ? 'for the user' : 'in this project'}.`,
        fix: names.length > 0 ? suggest(name, names) : '`hostpack list` shows what is installed, and in which scope.',
      });
      return undefined;
    }
    const { items } = bundle;
    const present = hostsOf(items);
    const absent = targets.filter((host) => host !== allHosts && !present.includes(host));
    if (absent.length > 0 && present.length > 0) {
      const hasWork = items.some(({ hosts }) => hosts.length === 0 || hosts.some(goes));
      log[hasWork || wasInterrupted ? 'warning' : 'error']('not-installed', {
        message: `\`${name}\` is not installed for ${listOf(absent)}.`,
        fix: `It is installed for ${listOf(present)}.`,
      });
    }
    version = bundle.version;
    const untouched = items
      .map((item) => ({ ...item, hosts: item.hosts.filter((host) => !goes(host)) }))
      .filter(({ hosts }) => hosts.length > 0);
    return { name, version, wanted: [], untouched, force, keepsEdits: true };
  });
  return { ...result, name, version, installed: placedOf(plan?.items ?? [], scope) };
}
