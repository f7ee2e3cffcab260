import { hostIds } from '../hosts/install/rows.js';
import { tidyDiagnostics } from '../lint/tidy.js';
import type { ListResult, ScopeOptions } from '../model/api/install.js';
import { checkUp } from '../plan/install/checkup.js';
import { scopesToRead } from './install/scope.js';
import { listScopes } from './list.js';

/** Compares what `list` shows with the disk and the environment. Only a duplicated skill leaves it `ok`. */
export async function doctor(options: ScopeOptions = {}): Promise<ListResult> {
  const scopes = scopesToRead(options);
  const result = listScopes(scopes, (bundle, scope) => checkUp(bundle, scope, scopes));
  return { ...result, diagnostics: tidyDiagnostics(result.diagnostics, [], hostIds) };
}
