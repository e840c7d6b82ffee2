import type { Preset } from './preset';

type Settings = Preset['settings'];

/** The paper's three optimisers, as choices of credit and loss. */
export const OPTIMISERS = {
  PPO: { credit: { estimator: 'gae', whiten: true }, loss: { objective: 'clipped' } },
  GRPO: { credit: { estimator: 'grpo', whiten: false }, loss: { objective: 'clipped' } },
  GSPO: { credit: { estimator: 'grpo', whiten: false }, loss: { objective: 'gspo' } },
} satisfies Record<string, Settings>;

/** Two steps a batch, since on the first every ratio is 1 and the optimisers barely differ. */
const T3_RECIPE: Settings = {
  updates: 80,
  batch: { groups: 32, rollouts: 5 },
  policy: { hidden: 16 },
  optimiser: { steps: 2 },
  truncation: { rule: 't3' },
};

const FILTER = 'A Bayes filter keeps the belief for this policy, so it is seldom in a real trap.';

export const T3_PRESETS = {
  't3-circuits': {
    paper: 'T3',
    title: 'Decoding hidden circuits',
    summary:
      'PPO learns to probe where its belief is divided. T3 cuts a rollout after three queries in a row that rule out nothing.',
    departure: `${FILTER} The rule also fires once both circuits are identified.`,
    settings: { ...T3_RECIPE, ...OPTIMISERS.PPO, environment: 'circuits' },
  },
  't3-numbers': {
    paper: 'T3',
    title: 'Guessing a number',
    summary:
      'GSPO learns to name the likeliest number, which is enough even after random guesses. T3 cuts at the first guess that was already ruled out, which is most rollouts.',
    departure: `One size, 3 digits of 5 symbols. The paper mixes four sizes, which is a setting. ${FILTER} A short turn limit saves at least as much as T3 does.`,
    settings: { ...T3_RECIPE, ...OPTIMISERS.GSPO, environment: 'numbers' },
  },
  't3-preferences': {
    paper: 'T3',
    title: "Estimating a viewer's taste",
    summary:
      'GRPO learns how far to move its estimate after each reply. A flat guess passes about half the time, so that is the mark to beat.',
    departure:
      'Code keeps the estimate, and the policy picks only the size of each revision and the next question.',
    settings: { ...T3_RECIPE, ...OPTIMISERS.GRPO, environment: 'preferences' },
  },
  't3-movies': {
    paper: 'T3',
    title: 'Recommending a movie',
    summary:
      'GRPO has four questions to find the best unseen movie. They tell so little that it ends no better than ignoring the replies.',
    departure: 'The unseen movies are listed from the start, not only with the order to answer.',
    settings: { ...T3_RECIPE, ...OPTIMISERS.GRPO, environment: 'movies' },
  },
  't3-puzzles': {
    paper: 'T3',
    title: 'Situation puzzles',
    summary:
      'GRPO learns to ask about the scene and to say only what was confirmed. T3 cuts after five Unknowns in a row.',
    departure:
      'Model-written stories with a question bank and a rule as judge, in place of free questions to a model. Code labels each statement as confirmed or denied.',
    settings: { ...T3_RECIPE, ...OPTIMISERS.GRPO, environment: 'puzzles' },
  },
} satisfies Record<string, Preset>;
