// Skill uploads to claude.ai and the Skills API, from Anthropic's documentation and its packaging script.
import { keyAt } from '../model/project.js';
import { defineTarget } from './shared/define-target.js';
import { neutralDialect } from './shared/dialect.js';
import { specKeys } from './shared/profile.js';
import { manualRoute } from './shared/routes.js';
import { limitDescription, requireSpec } from './shared/skill-rules.js';
import { buildSkillsOnly, skillsOnlySupport } from './shared/skills-only.js';

export const claudeAi = defineTarget({
  profile: {
    id: 'claude-ai',
    host: 'claude.ai',
    skillsFolder: '',
    layout: 'apart',
    dialect: neutralDialect,
    keys: specKeys,
    strictValues: true,
    setupPage: true,
    nestedSkills: 'claude.ai refuses a skill that holds a second one',
    eachSkill(skill, frontmatter, draft) {
      const { log } = draft;
      requireSpec(skill, frontmatter, draft);
      if (String(frontmatter.description).length <= 1024)
        limitDescription(
          skill,
          frontmatter,
          200,
          'warning',
          'the upload form of claude.ai is reported to refuse it',
          draft,
        );
      if (/claude|anthropic/.test(skill.name)) {
        const message = `claude.ai refuses the skill \`${skill.name}\`: a name may not hold "claude" or "anthropic".`;
        log.error('reserved-name', {
          message,
          fix: 'Rename it, or list the other targets in its `targets`.',
          at: keyAt(skill, 'name'),
        });
      }
      if (/[<>]/.test(String(frontmatter.description))) {
        const fix = 'Reword it, for every target or in `overrides`.';
        log.error('host-refuses-skill', {
          message: 'claude.ai refuses a description that holds `<` or `>`.',
          fix,
          at: keyAt(skill, 'description'),
        });
      }
      if (skill.files.size >= 200) {
        const message = 'claude.ai is reported to refuse a skill of more than 200 files.';
        log.warning('host-refuses-skill', { message, fix: 'Join small files.', at: keyAt(skill, 'name') });
      }
    },
  },
  checked: 'documentation only',
  supports: {
    ...skillsOnlySupport,
    'user-only': ['lost', 'only the six keys of the specification are accepted'],
  },
  budget: { description: 1024 },
  archive: 'zip',
  branch: false,
  routes: () => [
    manualRoute('archive', "Upload each skill's zip in the skills settings of claude.ai, or through the Skills API."),
  ],
  build: buildSkillsOnly,
});
