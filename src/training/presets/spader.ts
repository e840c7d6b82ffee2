import type { Preset } from './preset';

export const SPADER_PRESETS = {
  'spader-search': {
    paper: 'SPADER',
    title: 'Search for every answer',
    summary: 'Watch the agent learn to dig past the obvious answers, and see which search earned what.',
    departure:
      'The discount γ is 1, where the paper has 0.9: with 0.9 this small policy stops sooner and ends with a lower F1. ' +
      'A group has 8 rollouts, not 16, to keep a run short, and there is no KL penalty or dual clip. ' +
      'It searches WordNet, not Wikipedia, and a name in its own query earns nothing: only passages count. ' +
      'Code matches each passage against the question, helped by a generated line that names its kind.',
    settings: {
      environment: 'search',
      updates: 60,
      batch: { groups: 8, rollouts: 8 },
      policy: { hidden: 16 },
      optimiser: { learningRate: 0.03 },
      evaluation: { rollouts: 500 },
      rewards: { discovery: 1, novelty: 4, toolCost: 0.01, formatPenalty: 1 },
      credit: { estimator: 'spa', gamma: 1 },
      loss: { objective: 'step-clipped' },
    },
  },
} satisfies Record<string, Preset>;
