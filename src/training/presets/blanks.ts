import { COD_RECIPE, LANGUAGE_PRESETS } from './language';
import type { Preset } from './preset';

export const BLANKS_PRESETS = {
  'lm-cod-notes': {
    paper: 'CoD',
    title: 'A language model takes notes',
    summary:
      'This base can use a note but seldom writes one, a weakness that was put there on purpose. Watch its notes fill in, and task 4 pull away from task 1.',
    departure: LANGUAGE_PRESETS['lm-cod-lake'].departure,
    settings: {
      ...COD_RECIPE,
      environment: 'lake',
      policy: { kind: 'language', base: 'blanks-95' },
      updates: 200,
      maxTokens: 80_000,
      batch: { groups: 4, rollouts: 8 },
      evaluation: { rollouts: 500 },
    },
  },
} satisfies Record<string, Preset>;
