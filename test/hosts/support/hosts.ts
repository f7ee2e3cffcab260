import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { openSandbox } from '../../../generators/commands/verify/sandbox.js';
import { probes } from '../../../generators/hosts/probes/index.js';

/** The flags of one headless turn in which the model may use every tool. */
const turnArguments = {
  claude: (prompt) => ['-p', prompt, '--allowedTools', 'Bash,Read,Write,Edit,Skill,Agent'],
  gemini: (prompt) => ['-p', prompt, '--approval-mode', 'yolo'],
  codex: (prompt) => ['exec', '--skip-git-repo-check', prompt],
  copilot: (prompt) => ['-p', prompt, '--allow-all-tools'],
};

const probeFor = (target) => probes.find((probe) => probe.target === target)!;

/**
 * The sandbox of `hostpack verify`, closed when the test ends; pass `{ keep: true }` in `beforeAll` and call `close`.
 * Bundles are installed as they are, so their servers and hooks do run.
 */
export async function openHome({ env = {}, keep = false } = {}) {
  const root = process.env.HOSTPACK_TEST_ROOT!;
  const sandbox = await openSandbox(process.env, root);
  if (!keep) onTestFinished(sandbox.close);
  // Copilot unpacks 235 MB of itself into an empty cache.
  Object.assign(sandbox.env, { COPILOT_PKG_CACHE_HOME: join(root, 'copilot-cache') }, env);
  const installed = {};
  return {
    ...sandbox,
    /** Installs a bundle's folder with the host's own installer, and throws if that fails. */
    install(target, folder, { name = 'kit', marketplace = name } = {}) {
      installed[target] = { folder, name, marketplace };
      return probeFor(target).install(sandbox, installed[target]);
    },
    /** What the host loaded from that plugin, however it was installed. */
    loaded(
      target,
      { name = installed[target]?.name ?? 'kit', marketplace = installed[target]?.marketplace ?? name } = {},
    ) {
      return probeFor(target).ask(sandbox, { folder: installed[target]?.folder, name, marketplace });
    },
    /** One headless turn, with the requests that it made and all their text as `sent`. */
    async turn(program, prompt, { args = [], ...options }: any = {}) {
      const first = sandbox.model.requests.length;
      const exit = await sandbox.run(program, [...turnArguments[program](prompt), ...args], options);
      const requests = sandbox.model.requests.slice(first);
      return { ...exit, requests, sent: requests.map(({ text }) => text).join('\n') };
    },
  };
}
