// Makes the published bundle from a bare checkout, which is what an install from a git URL starts with.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { installDependencies, projectRoot } from './install-dependencies.mjs';

// As a step of `npm install` or `npm ci`, the packages are already there and must not be replaced under npm.
const duringInstall = process.env.npm_lifecycle_event === 'prepare';
if (!duringInstall || !existsSync(join(projectRoot, 'node_modules', 'esbuild'))) installDependencies(projectRoot);

const node = (...args) => execFileSync(process.execPath, args, { cwd: projectRoot, stdio: ['ignore', 2, 2] });
node('--import', 'tsx', 'scripts/bundle.ts');
node('node_modules/typescript/bin/tsc', '--project', 'scripts/tsconfig.types.json');
