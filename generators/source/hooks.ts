import type { ConfigFile, KeyPath } from '../formats/config-file.js';
import { pathAt } from '../formats/references.js';
import { findCredentials } from '../formats/secrets.js';
import { asData, asText, isData, without } from '../model/data.js';
import { resolveFrom } from '../model/paths.js';
import type { Data, Hook } from '../model/project.js';
import { claudeToolFor, geminiEvents } from '../model/tool-names.js';
import { suggest } from '../model/wording.js';
import { type Declared, nativeOf } from './declared.js';
import { keepJson } from './native-parts.js';
import type { Reader } from './reader.js';

const claudeEvents =
  `SessionStart SessionEnd Setup UserPromptSubmit UserPromptExpansion PreToolUse PostToolUse PostToolUseFailure
  PostToolBatch PermissionRequest PermissionDenied Notification Stop StopFailure SubagentStart SubagentStop PreCompact PostCompact
  TeammateIdle TaskCreated TaskCompleted ConfigChange CwdChanged FileChanged WorktreeCreate WorktreeRemove InstructionsLoaded
  Elicitation ElicitationResult MessageDisplay`.split(/\s+/);
const hookTypes = ['command', 'prompt', 'agent', 'http', 'mcp_tool'];
const geminiOnly = /"(Before|After)(Agent|Model|Tool|ToolSelection)"|"PreCompress"|\$\{extensionPath\}/;
const rootVariable = /\$\{(?:CLAUDE_PLUGIN_ROOT|PLUGIN_ROOT|extensionPath)\}|\$(?:CLAUDE_)?PLUGIN_ROOT\b/g;
const root = '${CLAUDE_PLUGIN_ROOT}';

/** Reads every hook into Claude Code's terms. The host that a file was written for gets that file. */
export function readHooks(declared: Declared, reader: Reader): Hook[] {
  return declared.hookSources.flatMap((source) => {
    if (typeof source === 'string' && !reader.listing.files.has(source)) return [];
    if (typeof source === 'string') declared.consumed.add(source);
    const place =
      typeof source === 'string' ? reader.attempt(source, () => ({ config: reader.json(source), path: [] })) : source;
    if (!place) return [];
    const { config } = place;
    const table = asData(
      place.path.reduce<unknown>((value, key) => (value as Record<PropertyKey, unknown>)[key], config.data),
    );
    const wrapped = 'hooks' in table;
    const events = wrapped ? table.hooks : without(table, 'description', '$schema');
    const isGemini = declared.origin === 'gemini' || geminiOnly.test(JSON.stringify(table));
    const writtenFor = isGemini ? 'gemini' : declared.origin;
    if (writtenFor !== 'hostpack') {
      const native = nativeOf(declared, writtenFor);
      native.replaces.add('hooks');
      native.hookEvents.push(...Object.keys(asData(events)));
      if (typeof source === 'string') keepJson(native, source, wrapped ? table : { hooks: events });
    }
    // Beside another host's manifest, Gemini's file is for Gemini alone.
    if (isGemini && !['gemini', 'hostpack'].includes(declared.origin)) return [];
    const hooks = readEvents(
      events,
      config,
      wrapped ? [...place.path, 'hooks'] : place.path,
      writtenFor === 'hostpack',
      reader,
    );
    return (isGemini ? hooks.map(fromGemini) : hooks).map((hook) => inspectScripts(hook, reader));
  });
}

function readEvents(events: unknown, config: ConfigFile, path: KeyPath, strict: boolean, { log }: Reader): Hook[] {
  const invalid = (message: string, ...keys: KeyPath): [] => {
    const fix = 'Write {"hooks": {"Event": [{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}]}}.';
    log[strict ? 'error' : 'warning']('invalid-hook', { message, fix, at: config.at(...path, ...keys) });
    return [];
  };
  if (!isData(events)) return invalid('`hooks` must be a table of events.');
  return Object.entries(events).flatMap(([event, groups]) => {
    if (strict && !claudeEvents.includes(event)) {
      log.warning('invalid-hook', {
        message: `\`${event}\` is not a hook event of Claude Code.`,
        fix: suggest(event, claudeEvents),
        at: config.at(...path, event),
      });
    }
    if (!Array.isArray(groups)) return invalid(`\`${event}\` must be a list.`, event);
    return groups.map(asData).flatMap(({ matcher, hooks }, group) => {
      if (!Array.isArray(hooks)) return invalid(`Each entry of \`${event}\` needs a list of \`hooks\`.`, event, group);
      if (typeof (matcher ?? '') !== 'string') return invalid('A `matcher` must be text.', event, group, 'matcher');
      return hooks.map(asData).flatMap((written, index): Hook[] => {
        const keys = [event, group, 'hooks', index];
        const handler: Data = { type: 'command', ...written };
        if (!hookTypes.includes(String(handler.type)))
          return invalid(`A hook's \`type\` is one of ${hookTypes.join(', ')}.`, ...keys, 'type');
        if (handler.type === 'command' && !asText(handler.command))
          return invalid('The hook has no `command`.', ...keys);
        const { timeout = 1 } = handler;
        if (typeof timeout !== 'number' || timeout <= 0)
          return invalid('A `timeout` must be a number above 0.', ...keys, 'timeout');
        for (const found of findCredentials(handler.headers, [...path, ...keys, 'headers'])) {
          const finding = {
            message: 'A header of the hook holds a credential.',
            fix: 'Refer to a variable instead.',
            sensitive: true,
          };
          log.error('literal-credential', { ...finding, at: config.at(...found) });
        }
        const spellRoot = (text: unknown) =>
          String(text)
            .replaceAll('${/}', '/')
            .replace(rootVariable, () => root);
        if (handler.type === 'command') handler.command = spellRoot(handler.command);
        if (Array.isArray(handler.args)) handler.args = handler.args.map(spellRoot);
        return [{ at: config.at(...path, ...keys, 'command'), event, matcher: asText(matcher), handler }];
      });
    });
  });
}

function fromGemini(hook: Hook): Hook {
  const { command, timeout } = hook.handler;
  const event = Object.keys(geminiEvents).find((claudeEvent) => geminiEvents[claudeEvent] === hook.event) ?? hook.event;
  return {
    ...hook,
    event,
    writtenFor: 'gemini',
    matcher: event.endsWith('ToolUse')
      ? hook.matcher?.replace(/[\w-]+/g, (tool) => claudeToolFor(tool) ?? tool)
      : hook.matcher,
    handler: {
      ...without(hook.handler, 'name', 'description'),
      command: String(command).replace(
        /\$\{workspacePath\}|\$\{?GEMINI_PROJECT_DIR\b\}?/g,
        () => '${CLAUDE_PROJECT_DIR}',
      ),
      timeout: typeof timeout === 'number' ? Math.ceil(timeout / 1000) : undefined,
    },
  };
}

/** The paths below the plugin root that a hook's command reads; what it redirects to is left out. */
export function hookPaths({ handler }: Hook): string[] {
  const line = [handler.command ?? '', ...(Array.isArray(handler.args) ? handler.args : [])].join(' ');
  return [...line.matchAll(/(>\s*)?("?)\$\{CLAUDE_PLUGIN_ROOT\}("?)/g)].flatMap((match) => {
    if (match[1]) return [];
    const end = match.index + match[0].length;
    const quoted = match[2] && !match[3] ? /^[^"$*]*(?=")/.exec(line.slice(end))?.[0] : undefined;
    return quoted ?? pathAt(line, end);
  });
}

function inspectScripts(hook: Hook, reader: Reader): Hook {
  const scripts = hookPaths(hook).map((written) => {
    const path = resolveFrom('', written) ?? '';
    return (reader.listing.files.has(path) && reader.attempt(path, () => reader.load(path).bytes)) || Buffer.alloc(0);
  });
  const runsScript = !hook.handler.args && /^"?\$\{CLAUDE_PLUGIN_ROOT\}/.test(String(hook.handler.command));
  const firstLine = runsScript ? (scripts[0]?.toString('latin1', 0, 200).split('\n')[0] ?? '') : '';
  const [, interpreter] = /^#!\s*(?:\S*\/env\s+(?:-S\s+)?|\S*\/)([\w.-]+(?: [\w -]+)?)\s*$/.exec(firstLine) ?? [];
  return {
    ...hook,
    interpreter: interpreter?.trim(),
    readsRoot: scripts.some((bytes) => bytes.includes('CLAUDE_PLUGIN_ROOT')),
  };
}
