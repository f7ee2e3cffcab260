export type { Diagnostic, Outcome, Position, Severity } from './model/diagnostic.js';
