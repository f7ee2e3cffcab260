// What keeps every host inside a scratch home, away from the user's logins and from the network.
import { join } from 'node:path';
import { mapValues } from '../../model/data.js';
import type { Environment } from '../../model/program.js';

/** What programs need in order to start at all. Version managers' shims find their programs through the last ones. */
const inherited =
  /^(PATH|PATHEXT|LANG|LC_ALL|SYSTEMROOT|WINDIR|COMSPEC|PROGRAMFILES|VOLTA_HOME|(ASDF|MISE)_(DATA_)?DIR|ASDF_\w+_VERSION)$/;

export function cleanEnvironment(outer: Environment, home: string, temporary: string): Environment {
  // Windows spells these in any case.
  const kept = Object.entries(outer).map(([name, value]) => [name.toUpperCase(), value] as const);
  return {
    ...Object.fromEntries(kept.filter(([name]) => inherited.test(name))),
    HOME: home,
    USERPROFILE: home,
    APPDATA: join(home, 'AppData', 'Roaming'),
    LOCALAPPDATA: join(home, 'AppData', 'Local'),
    TMPDIR: temporary,
    TEMP: temporary,
    TMP: temporary,
    TERM: 'dumb',
    NO_COLOR: '1',
    DO_NOT_TRACK: '1',
    DISABLE_TELEMETRY: '1',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_TERMINAL_PROMPT: '0',
  };
}

/** Points every host at the stand-in model, which is also a proxy that refuses whatever is not for loopback. */
export function hostEnvironment(home: string, model: string): Environment {
  const proxies = { HTTP_PROXY: model, HTTPS_PROXY: model, ALL_PROXY: model, NO_PROXY: '127.0.0.1,localhost' };
  return {
    ...proxies,
    ...Object.fromEntries(Object.entries(proxies).map(([name, value]) => [name.toLowerCase(), value])),
    ANTHROPIC_BASE_URL: model,
    ANTHROPIC_API_KEY: 'stand-in',
    CLAUDE_CONFIG_DIR: join(home, '.claude'),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    // Otherwise Claude Code keeps MCP tools out of its requests until the model searches for them.
    ENABLE_TOOL_SEARCH: 'false',
    // Otherwise it lists a large plugin's skills without their descriptions.
    SLASH_COMMAND_TOOL_CHAR_BUDGET: '400000',
    GOOGLE_GEMINI_BASE_URL: model,
    GEMINI_API_KEY: 'stand-in',
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
    GEMINI_CLI_NO_RELAUNCH: 'true',
    GEMINI_FORCE_FILE_STORAGE: 'true',
    CODEX_HOME: join(home, '.codex'),
    COPILOT_PROVIDER_BASE_URL: `${model}/v1`,
    COPILOT_MODEL: 'gpt-4.1',
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
  };
}

/** Hosts search upwards from the project for settings, skills and keys, and stop at these. */
export const projectBoundary: Record<string, string> = {
  '.git/HEAD': 'ref: refs/heads/main\n',
  '.git/objects/.keep': '',
  '.git/refs/.keep': '',
  '.env': '',
};

/** For a real server: no stand-in model, and the user's own way to the network. */
export function liveEnvironment(outer: Environment): Environment {
  const network =
    /^((https?|all|no)_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|npm_config_registry|(PIP|UV)_INDEX_URL)$/i;
  return {
    ...mapValues(hostEnvironment('', ''), () => undefined),
    ...Object.fromEntries(Object.entries(outer).filter(([name]) => network.test(name))),
  };
}

/** The settings that have no variable, by path in the home. */
export function hostSettings(model: string): Record<string, string> {
  return {
    '.gemini/settings.json': JSON.stringify({
      security: { auth: { selectedType: 'gemini-api-key' } },
      model: { name: 'gemini-2.5-pro' },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
    }),
    '.codex/config.toml': `model_provider = "stand-in"
check_for_update_on_startup = false
cli_auth_credentials_store = "file"
mcp_oauth_credentials_store = "file"

[analytics]
enabled = false

[model_providers.stand-in]
name = "stand-in"
base_url = "${model}/v1"
wire_api = "responses"
`,
  };
}
