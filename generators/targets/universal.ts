// The .agents/skills folder that most hosts read, and that the `skills` CLI (observed in 1.7.4) installs from.
import { asData } from '../model/data.js';
import { keyAt } from '../model/project.js';
import { defineTarget } from './shared/define-target.js';
import { isUserOnly } from './shared/frontmatter.js';
import { type Profile, specKeys } from './shared/profile.js';
import { installerRoutes, unpackRoute } from './shared/routes.js';
import { limitDescription } from './shared/skill-rules.js';
import { buildSkillsOnly, skillsOnlySupport } from './shared/skills-only.js';

export const universalProfile: Profile = {
  id: 'universal',
  host: 'npx skills add',
  skillsFolder: '.agents/skills',
  layout: 'workspace',
  dialect: { dollar: 'in-some-hosts' },
  keys: [...specKeys, 'disable-model-invocation'],
  openaiPolicy: 'also',
  setupPage: true,
  nestedSkills: 'Codex and Cursor load it as a skill of its own',
  eachSkill(skill, frontmatter, draft) {
    limitDescription(skill, frontmatter, 1024, 'warning', 'Copilot drops the skill', draft);
    if (isUserOnly(frontmatter)) {
      const message = 'Most hosts that read .agents/skills keep a user-only skill from the model; Gemini CLI does not.';
      draft.log.note('guarantee-lost', {
        message,
        fix: 'Point Gemini users at the `gemini` bundle.',
        at: keyAt(skill, 'disable-model-invocation'),
      });
    }
    if (asData(frontmatter.metadata).internal === true) {
      const message = '`npx skills add` does not offer a skill whose `metadata.internal` is true.';
      draft.log.warning('host-refuses-skill', {
        message,
        fix: 'Remove the key, or list the other targets in `targets`.',
        at: keyAt(skill, 'metadata'),
      });
    }
  },
};

export const universal = defineTarget({
  profile: universalProfile,
  checked: 'real host',
  supports: {
    ...skillsOnlySupport,
    'user-only': ['emulated', 'the key and a Codex policy; Gemini CLI ignores both'],
  },
  // The tightest of the hosts that read the folder: Copilot's and Codex's.
  budget: { description: 1024, listing: 8000 },
  archive: 'tar.gz',
  branch: true,
  routes: (origin) => [
    ...installerRoutes('universal', origin, {
      install: (source) => [`npx skills add ${source}`],
      update: ['npx skills update'],
      hasRoot: true,
    }),
    unpackRoute(origin, 'universal'),
  ],
  root: { path: '.agents/skills', files: (_project, _bundlePath, { tree }) => tree },
  build: buildSkillsOnly,
});
