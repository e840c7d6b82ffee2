import type { Preset } from './preset';

export const ISLAND_PRESETS = {
  'lm-spader-search': {
    paper: 'SPADER',
    title: 'A language model digs for the tail',
    summary:
      'This base shuns the links that lead to rare answers, a weakness that was put there on purpose. Watch it learn to read their tags, and the tail fill in.',
    departure:
      "α, β, λ, c, γ and the group of 16 are the paper's. It searches a made-up island, not Wikipedia, with one linked word for a query and no reasoning. There is no KL penalty or dual clip.",
    settings: {
      environment: 'island',
      textStyle: 'brief',
      policy: { kind: 'language', base: 'island' },
      updates: 1000,
      maxTokens: 150_000,
      batch: { groups: 2, rollouts: 16 },
      optimiser: { learningRate: 0.003 },
      evaluation: { rollouts: 500 },
      rewards: { discovery: 1, novelty: 4, noveltyDecay: 1, toolCost: 0.01, formatPenalty: 1 },
      credit: { estimator: 'spa', gamma: 0.9 },
      loss: { objective: 'clipped' },
    },
  },
} satisfies Record<string, Preset>;
