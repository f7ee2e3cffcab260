import type { Scope } from '../hosts/install/places.js';
import type { ListResult, ScopeOptions } from '../model/api/install.js';
import { type Diagnostic, hasErrors, settle } from '../model/diagnostic.js';
import { hostsOf, type Installed, readReceipt } from '../plan/install/receipt.js';
import { placedOf } from '../plan/install/summary.js';
import { scopesToRead } from './install/scope.js';

/** What is installed for the user and in the current project, or in the scopes that are named. */
export async function list(options: ScopeOptions = {}): Promise<ListResult> {
  return listScopes(scopesToRead(options), () => []);
}

/** `check` adds its findings about each bundle. A receipt that cannot be read does not hide the other scope's. */
export function listScopes(
  scopes: readonly Scope[],
  check: (bundle: Installed, scope: Scope) => Diagnostic[],
): ListResult {
  const diagnostics: Diagnostic[] = [];
  const installs: ListResult['installs'] = [];
  for (const scope of scopes) {
    try {
      for (const bundle of readReceipt(scope).bundles) {
        const { name, version, items } = bundle;
        const hosts = hostsOf(items);
        if (hosts.length === 0) continue;
        installs.push({ name, version, scope: scope.kind, root: scope.root, hosts, installed: placedOf(items, scope) });
        for (const diagnostic of check(bundle, scope)) diagnostics.push(diagnostic);
      }
    } catch (thrown) {
      diagnostics.push(settle(thrown));
    }
  }
  return { ok: !hasErrors(diagnostics), diagnostics, installs };
}
