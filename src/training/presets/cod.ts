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
    summary: 'Watch task 4 pull away from task 1 as the agent learns to write down which action moves where.',
    departure:
      'Code finds the shortest paths, and labels each claim of the note as confirmed or refuted. Plain GRPO learns the same.',
    settings: { ...COD_RECIPE, environment: 'lake', updates: 80 },
  },
  'cod-alchemy': {
    paper: 'CoD',
    title: 'A recipe book for alchemy',
    summary:
      'Eight rounds are too few to find every recipe, so watch later tasks gain from what earlier ones wrote down.',
    departure:
      'Code plans which elements are needed, and labels each claim of the note as confirmed or refuted.',
    settings: { ...COD_RECIPE, environment: 'alchemy', updates: 60 },
  },
  'cod-mixed': {
    paper: 'CoD',
    title: 'One network, two worlds',
    summary:
      "The paper's Setting B: lake and alchemy sequences take turns, and one network learns to keep notes in both.",
    departure:
      'Code describes both worlds to the network with the same labels, so what it learns in one applies in the other.',
    settings: { ...COD_RECIPE, environment: 'lake', mixWith: 'alchemy', updates: 80 },
  },
} satisfies Record<string, Preset>;
