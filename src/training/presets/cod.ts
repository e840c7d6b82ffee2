import type { Preset } from './preset';

const COD_RECIPE: Preset['settings'] = {
  sequence: { tasks: 4 },
  policy: { imitationSteps: 5 },
  credit: { estimator: 'cod', reweight: true },
  loss: { objective: 'rec-oneside' },
};

export const COD_PRESETS = {
  'cod-lake': {
    paper: 'CoD',
    title: 'Notes on a frozen lake',
    summary:
      'Watch position 3 pull away from position 0 as the agent learns to write down which action moves where.',
    settings: { ...COD_RECIPE, environment: 'lake', updates: 80 },
  },
} satisfies Record<string, Preset>;
