// VS Code's workspace files, from its documentation and source of version 1.114.
import { writeFrontmatter } from '../formats/frontmatter.js';
import { encodePath } from '../formats/links.js';
import { codeSpan } from '../formats/markdown.js';
import { createLog } from '../model/diagnostic.js';
import type { Data, Skill } from '../model/project.js';
import { isBundled } from '../model/server.js';
import { textFile } from '../model/tree.js';
import { defineTarget } from './shared/define-target.js';
import { type Dialect, neutralDialect } from './shared/dialect.js';
import { instructionsText } from './shared/instructions.js';
import { addJson } from './shared/plugin.js';
import { type Draft, specKeys } from './shared/profile.js';
import { render, withPreface } from './shared/render.js';
import { unpackRoute } from './shared/routes.js';
import { leaveServerOut, serverEntry, serverTable, spellServer } from './shared/servers.js';
import { copilotName, limitDescription, requireSkillName } from './shared/skill-rules.js';
import { addSkills, skillPlace } from './shared/skills.js';

const promptDialect: Dialect = {
  allArguments: '${input:arguments}',
  hazard: /\$\{(?:input:|selection|selectedText|file|workspaceFolder)|#(?:tool|file):/g,
};

export const vscode = defineTarget({
  profile: {
    id: 'vscode',
    host: 'VS Code',
    skillsFolder: '.github/skills',
    layout: 'workspace',
    dialect: neutralDialect,
    keys: [...specKeys, 'argument-hint', 'user-invocable', 'disable-model-invocation'],
    ignores: ['allowed-tools'],
    invoke: (skill) => `/${skill}`,
    eachSkill(skill, frontmatter, draft) {
      // Its default agent loads skills with Copilot CLI's code.
      requireSkillName(skill, copilotName, draft);
      limitDescription(skill, frontmatter, 1024, 'error', 'Copilot in VS Code drops the skill', draft);
      if (frontmatter['user-invocable'] !== false) addPrompt(skill, frontmatter, draft);
    },
  },
  checked: 'documentation only',
  supports: {
    arguments: ['emulated', 'an input in the prompt file, and a marker in the skill'],
    'bundled servers': ['lost', 'a workspace bundle holds no server code; the `copilot` plugin does'],
    variables: ['emulated', 'no defaults'],
    settings: ['emulated', 'read from the environment, since the default agent skips a server that has inputs'],
    agents: ['lost', 'a workspace bundle holds none; VS Code gets them from the `copilot` plugin'],
    hooks: ['lost', 'a workspace bundle holds none; VS Code gets them from the `copilot` plugin'],
  },
  budget: { description: 1024 },
  archive: 'tar.gz',
  branch: false,
  routes: (origin) => [unpackRoute(origin, 'vscode')],

  build(draft) {
    const servers = serverTable(draft, (server) => {
      if (isBundled(server))
        return leaveServerOut(
          server,
          'a workspace bundle holds no server code',
          draft,
          'VS Code users get it from the `copilot` plugin.',
        );
      const spelled = spellServer(
        server,
        { variable: ({ name }) => `\${env:${name}}`, noDefaults: true, folders: { workspace: '${workspaceFolder}' } },
        draft,
      );
      return serverEntry(spelled, { stdio: 'stdio', http: 'http', sse: 'sse' });
    });
    addJson('.vscode/mcp.json', servers && { servers }, draft);
    addSkills(draft);
    const path = `.github/instructions/${draft.project.manifest.name}.instructions.md`;
    const instructions = instructionsText(path, draft);
    if (instructions) draft.tree.set(path, textFile(`${writeFrontmatter({ applyTo: '**' })}\n${instructions}`));
  },
});

/** A prompt file holds the body, unless the body has text that is live there: then it points at the skill. */
function addPrompt(skill: Skill, frontmatter: Data, draft: Draft): void {
  const { name } = skill;
  const output = `.github/prompts/${name}.prompt.md`;
  const place = { ...skillPlace(skill, draft), output, dialect: promptDialect };
  // The skill's own rendering reports what there is to say about the body.
  const log = createLog();
  const body = render(skill.body, place, { ...draft, log });
  if (skill.files.size > 0)
    body.preface.push(`The files that this prompt names are in ${codeSpan(place.skillFolder ?? '')}.`);
  const text = log.diagnostics.some(({ code }) => code === 'text-becomes-live')
    ? `\nRead [the skill](../skills/${encodePath(name)}/SKILL.md) and follow it.\n\nThe user's arguments: ${promptDialect.allArguments}\n`
    : withPreface(body);
  const keys = {
    name,
    description: frontmatter.description,
    'argument-hint': frontmatter['argument-hint'],
    agent: 'agent',
  };
  draft.tree.set(output, textFile(writeFrontmatter(keys) + text));
  draft.contents.commands.push({ name, path: output });
}
