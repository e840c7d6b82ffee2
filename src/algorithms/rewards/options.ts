import * as z from 'zod';
import { numberSetting } from '../../core/settings';

/** SPADER's reward parts. A weight of 0 switches its part off. */
export const rewardOptions = z.strictObject({
  outcome: numberSetting({
    title: 'Final score weight',
    help: "Weight of the task's own score, such as F1.",
    max: 10,
    initial: 1,
  }),
  discovery: numberSetting({
    title: 'Base reward α',
    help: 'The reward for each right answer that a rollout retrieves for the first time.',
    max: 10,
    initial: 0,
  }),
  novelty: numberSetting({
    title: 'Novelty premium β',
    help: 'An extra reward for an answer that few rollouts of the group found.',
    max: 20,
    initial: 0,
  }),
  noveltyDecay: numberSetting({
    title: 'Novelty decay λ',
    help: 'How fast the premium falls as more rollouts find the same answer.',
    max: 10,
    initial: 1,
  }),
  toolCost: numberSetting({
    title: 'Tool cost c',
    help: 'Charged per query, once the warm-up is over.',
    max: 10,
    initial: 0,
  }),
  costWarmup: numberSetting({
    title: 'Cost warm-up',
    help: 'The share of the run with free queries. The cost then rises over an equal share.',
    max: 1,
    initial: 0.25,
  }),
  formatPenalty: numberSetting({
    title: 'Format penalty',
    help: "For a malformed answer: 1 in the paper's figure, 0 in its code.",
    max: 10,
    initial: 0,
  }),
});
export type RewardOptions = z.output<typeof rewardOptions>;
