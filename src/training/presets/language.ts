import type { Preset } from './preset';
import { OPTIMISERS } from './t3';

type Settings = Preset['settings'];

export const COD_RECIPE: Settings = {
  updates: 60,
  textStyle: 'brief',
  policy: { kind: 'language', base: 'notes' },
  sequence: { tasks: 4 },
  batch: { groups: 8, rollouts: 8 },
  credit: { estimator: 'cod', reweight: true },
  loss: { objective: 'rec-oneside' },
  optimiser: { learningRate: 0.001 },
};

const T3_RECIPE: Settings = {
  ...OPTIMISERS.GRPO,
  textStyle: 'brief',
  policy: { kind: 'language', base: 'inquiry' },
  batch: { groups: 24, rollouts: 5 },
  optimiser: { learningRate: 0.0005 },
  truncation: { rule: 't3' },
};

const NOTE_DEPARTURE =
  'The note has a fixed form. It is written in the context of the task just played, which holds the last result too.';

export const LANGUAGE_PRESETS = {
  'lm-cod-lake': {
    paper: 'CoD',
    title: 'A language model on the lake',
    summary:
      'RL makes a transformer reliable at writing its note and believing it. Watch task 4 pull away from task 1, then open a turn to see its tokens.',
    departure: `The model sees its four neighbours and the goal's direction, not the map. ${NOTE_DEPARTURE}`,
    settings: { ...COD_RECIPE, environment: 'lake' },
  },
  'lm-cod-alchemy': {
    paper: 'CoD',
    title: "A language model's recipes",
    summary:
      'RL makes a transformer reliable at writing down the recipes that it finds, and at following them in later tasks.',
    departure: `Elements are named by their tier, as a1 or b2. ${NOTE_DEPARTURE}`,
    settings: { ...COD_RECIPE, environment: 'alchemy' },
  },
  'lm-t3-numbers': {
    paper: 'T3',
    title: 'A language model guesses',
    summary:
      'A transformer learns to guess what fits the feedback. T3 cuts at the first guess that was already ruled out, and the model learns more without it.',
    departure: 'One size, 3 digits of 6 symbols, and no reasoning before a reply.',
    settings: { ...T3_RECIPE, environment: 'numbers', updates: 200, numbers: { symbols: 6 } },
  },
  'lm-t3-circuits': {
    paper: 'T3',
    title: 'A language model decodes circuits',
    summary:
      'A transformer learns to probe and to name what fits. T3 cuts after three queries in a row that rule out nothing.',
    departure:
      'It has 20 turns, not 10, within which this small model gains little. Each formula is one word, and there is no reasoning before a reply.',
    settings: { ...T3_RECIPE, environment: 'circuits', updates: 100, circuits: { turns: 20 } },
  },
} satisfies Record<string, Preset>;
