export { type BuildOptions, type BuildResult, build } from './commands/build.js';
export type { CompileOptions } from './commands/compile.js';
export { lint } from './commands/lint.js';
export { type Watch, watch } from './commands/watch.js';
export type { Code } from './model/codes/index.js';
export { type Diagnostic, type Outcome, type Position, type Severity, UsageError } from './model/diagnostic.js';
export { targetIds } from './targets/index.js';
