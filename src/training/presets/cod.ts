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
  'cod-alchemy': {
    paper: 'CoD',
    title: 'A recipe book for alchemy',
    summary:
      'Eight rounds are too few to find every recipe, so watch later tasks gain from what earlier ones wrote down.',
    settings: { ...COD_RECIPE, environment: 'alchemy', updates: 60 },
  },
  'cod-mixed': {
    paper: 'CoD',
    title: 'One network, two worlds',
    summary:
      "The paper's Setting B: lake and alchemy sequences take turns, and one network learns to keep notes in both.",
    settings: { ...COD_RECIPE, environment: 'lake', mixWith: 'alchemy', updates: 80 },
  },
} satisfies Record<string, Preset>;
