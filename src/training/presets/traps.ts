import type { Preset } from './preset';
import { OPTIMISERS } from './t3';

export const TRAP_PRESETS = {
  'lm-t3-traps': {
    paper: 'T3',
    title: 'A language model gets stuck',
    summary:
      'This model was given a weakness on purpose: after one wrong test it fiddles with that part until its turns run out. T3 cuts that short, so the same tokens buy more attempts.',
    departure:
      "The base imitated a teacher who never lets go. The task is ours, with the rule of the paper's CircuitDecoding. Training stops on a budget of tokens.",
    settings: {
      ...OPTIMISERS.GRPO,
      environment: 'faults',
      textStyle: 'brief',
      policy: { kind: 'language', base: 'traps' },
      updates: 1000,
      maxTokens: 80_000,
      batch: { groups: 8, rollouts: 5 },
      optimiser: { learningRate: 0.0045 },
      // Random cuts at this chance make the base's rollouts as short as T3 does.
      truncation: { rule: 't3', probability: 0.085 },
    },
  },
} satisfies Record<string, Preset>;
