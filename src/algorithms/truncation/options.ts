import * as z from 'zod';
import {
  choiceSetting,
  integerSetting,
  numberSetting,
  sectionOf,
  titlesOf,
  type Section,
} from '../../core/settings';

const shared = z.strictObject({
  afterCut: choiceSetting({
    title: 'After a cut',
    help: 'How a cut episode ends: with one last answer, as the authors do, with no reward, or with the critic’s estimate of the rest.',
    choices: {
      'forced-answer': 'Forced answer',
      'zero-reward': 'Zero reward',
      bootstrap: 'Bootstrap from the critic',
    },
    initial: 'forced-answer',
  }),
  window: integerSetting({
    title: 'Window k',
    help: "Turns without progress before T3 cuts. 0 uses the task's own.",
    max: 32,
    initial: 0,
  }),
  counting: choiceSetting({
    title: 'Stalls counted',
    help: 'The paper counts stalls in a row; its CircuitDecoding code counts them in total.',
    choices: { 'in-a-row': 'In a row', 'in-total': 'In total' },
    initial: 'in-a-row',
  }),
  signal: choiceSetting({
    title: 'Progress signal',
    help: 'For a numeric estimate: its similarity to the truth, or how far it still moves.',
    choices: {
      'ground-truth': "The task's own",
      movement: 'Movement, fixed threshold',
      adaptive: 'Movement, adaptive threshold',
    },
    initial: 'ground-truth',
  }),
  threshold: numberSetting({
    title: 'Movement threshold ε',
    help: 'Cut when the mean of the last moves is below this.',
    max: 10,
    initial: 0.28,
  }),
  quantile: numberSetting({
    title: 'Adaptive quantile',
    help: 'Every 6 updates, ε becomes this quantile of the moves in uncut rollouts.',
    max: 1,
    initial: 0.6,
  }),
  similarity: numberSetting({
    title: 'Redundancy threshold α',
    help: "Cut when an action's words are more similar than this to an earlier one's.",
    max: 0.999,
    initial: 0.9,
  }),
  probability: numberSetting({
    title: 'Cut probability β',
    help: 'The chance of a random cut on each turn.',
    max: 1,
    initial: 0.2,
  }),
});
export type TruncationOptions = { rule: string } & z.output<typeof shared>;

/** The config's `truncation` section. */
export function truncationSection(registry: Record<string, { title: string }>): Section<TruncationOptions> {
  const rule = choiceSetting({
    title: 'Truncation',
    help: 'When to cut a training episode short. Evaluation is never cut.',
    choices: titlesOf(registry),
    initial: 'none',
  });
  return sectionOf({ rule, ...shared.shape });
}
