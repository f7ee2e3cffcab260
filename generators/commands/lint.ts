import type { CompileOptions } from '../model/api/build.js';
import type { Outcome } from '../model/diagnostic.js';
import { compile } from './compile.js';

/** Every finding about a source, with the slower checks too. Writes nothing. */
export async function lint(options: CompileOptions = {}): Promise<Outcome> {
  const { ok, diagnostics } = await compile(options, { thorough: true });
  return { ok, diagnostics };
}
