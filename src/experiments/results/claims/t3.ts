import type { Claim, Trial } from '../claim';

const TASKS = ['Circuits', 'Numbers', 'Preferences', 'Movies', 'Puzzles'];
const TOKENS = 'Tokens to target (k)';
const BLIND = ['Random cuts', 'A shorter turn limit'];

function features(measure: string, what: string, controls: (task: string) => string[]): Trial[] {
  return TASKS.map((task) => ({
    setting: `${task}, ${what}`,
    experiment: `cuts-${task.toLowerCase()}`,
    measure,
    method: 'T3',
    controls: controls(task),
  }));
}

const HORIZONS: [string, number][] = [
  ['Numbers', 10],
  ['Numbers', 20],
  ['Circuits', 20],
];

function language(controls: string[]): Trial[] {
  return HORIZONS.map(([task, turns]) => ({
    setting: `${task} in ${turns} turns, reward at equal tokens`,
    experiment: `lm-cuts-${task.toLowerCase()}-${turns}`,
    measure: 'Reward',
    method: 'T3',
    controls,
  }));
}

const trapped = (controls: string[]): Trial => ({
  setting: 'Fault finding, from a base that gets stuck, reward at equal tokens',
  experiment: 'lm-traps',
  measure: 'Reward',
  method: 'T3',
  controls,
});

const ON_PURPOSE =
  'The base that gets stuck has a weakness that was put there on purpose. A control with small batches makes about as many updates as T3 does, from fewer rollouts each.';

const TO_TARGET = 'thousands of tokens to a target';

export const T3_CLAIMS: Record<string, Claim> = {
  reward: {
    text: 'Cutting rollouts that have stalled raises the final reward.',
    there:
      'With GRPO it goes from 0.79 to 0.81 on circuits, 0.61 to 0.91 on numbers, 0.517 to 0.523 on preferences, 0.12 to 0.33 on movies and 0.36 to 0.39 on puzzles.',
    expects: 'higher',
    trials: [
      trapped(['No cuts', 'Base model at temperature 0.1']),
      trapped(['No cuts, small batches']),
      ...language(['No cuts']),
      ...features('Reward', 'final reward', () => ['No cuts']),
    ],
    note: `${ON_PURPOSE} The other language model has no traps that hold: it learns from the late turns that a cut takes away.`,
  },
  tokens: {
    text: 'Cutting reaches a given reward on fewer tokens.',
    there: 'It takes 66% of the tokens on circuits with PPO, and 76% on numbers with GSPO.',
    expects: 'lower',
    trials: features(TOKENS, TO_TARGET, () => ['No cuts']),
  },
  traps: {
    text: 'The saving comes from where T3 cuts, and blind cuts would not give it.',
    there:
      'On circuits with PPO, T3 adds 0.16 of reward. Random cuts add 0.07 at best, and lose 0.49 at a chance of a half.',
    expects: 'lower',
    trials: features(TOKENS, TO_TARGET, (task) =>
      task === 'Numbers' ? [...BLIND, 'A limit of 2 turns'] : BLIND,
    ),
    note: 'A Bayes filter keeps the small policy’s belief, so it is seldom trapped. On numbers, random guesses and then the likeliest answer already solve the task. On preferences, where T3 does beat blind cuts, its rule looks at the true weights.',
  },
  blind: {
    text: 'For the same tokens, T3 teaches more than blind cuts do.',
    there: 'The same ablation: T3 beats random cuts on circuits and on preferences.',
    expects: 'higher',
    trials: [
      trapped(['Random cuts']),
      trapped(['A fixed turn limit']),
      trapped(['A fixed turn limit, small batches']),
      ...language(BLIND),
    ],
    note: ON_PURPOSE,
  },
  shifts: {
    text: 'A policy that was trained with T3 does better out of distribution.',
    there:
      'It gains 0.04 with a pool of 30 and 0.07 with 4 circuits, and 0.04 with either 5 or 30 movies seen.',
    expects: 'higher',
    trials: ['Pool of 30', '4 circuits', '5 movies seen', '30 movies seen'].map((measure) => ({
      setting: `${measure}, reward`,
      experiment: 'shifts',
      measure,
      method: 'T3',
      controls: ['No cuts'],
    })),
  },
  credit: {
    text: 'A cut lifts the advantage of the early turns of a failed rollout.',
    there: 'With a frozen policy, the early advantage of failures drifts negative, and T3 lifts it.',
    expects: 'higher',
    trials: ['Forced answer', 'Bootstrap'].map((method) => ({
      setting: 'Preferences, mean advantage up to the cut',
      experiment: 'frozen',
      measure: 'Failures',
      method,
      controls: ['Uncut'],
    })),
    note: 'The authors’ code forces an answer, and their corollary bootstraps. Bootstrapping also erases the credit of the early turns of successes: it hides the outcome, whether good or bad.',
  },
};
