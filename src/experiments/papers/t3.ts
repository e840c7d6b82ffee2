/** T3 against its controls, with the small policy. */
import { mapValues } from '../../core/lists';
import type { Model } from '../../policies/contract';
import { FEATURE_POLICY, type Network } from '../../policies/features/network';
import { configure, type Changes } from '../../training/config/edit';
import type { Config } from '../../training/config/schema';
import { evaluate } from '../../training/evaluate';
import { presetConfig } from '../../training/presets';
import { Runner } from '../../rollouts/runner';
import { localSource } from '../../training/source';
import { probeFrozenPolicy, type Ending } from '../beliefs/probe';
import type { Arm, Experiment, Figures, Memo } from './experiment';
import { decisionsTo, follow, matchingChance, matchingLimit, type Followed } from './followed';

/** The reward that each task's runs race to, and their length. */
const TASKS = {
  circuits: { target: 0.8, updates: 60 },
  numbers: { target: 0.9, updates: 60 },
  preferences: { target: 0.65, updates: 100 },
  movies: { target: 0.5, updates: 60 },
  puzzles: { target: 0.8, updates: 60 },
};
type Task = keyof typeof TASKS;

const NONE = { 'truncation.rule': 'none' };

/** One optimiser for every task: GRPO, on 100 rollouts an update. */
const SHORTENED: Changes = {
  'batch.groups': 20,
  'evaluation.rollouts': 500,
  'credit.estimator': 'grpo',
  'credit.whiten': false,
  'loss.objective': 'clipped',
};

const shortened = (task: Task, seed: number, changes: Changes = {}): Config =>
  presetConfig(`t3-${task}`, { ...SHORTENED, updates: TASKS[task].updates, ...changes, seed });

function followed(memo: Memo, task: Task, seed: number, changes: Changes): Promise<Followed> {
  const [config, judged] = [shortened(task, seed, changes), shortened(task, seed)];
  return memo.value(['followed', config], () => follow(config, judged));
}

/** A control's settings may depend on how the same seed went with T3 and without. */
type Control = (t3: Followed, uncut: Followed, turnLimit: number) => Changes;

function cutArm(task: Task, control: Changes | Control): Arm {
  return async (seed, memo) => {
    const run = (changes: Changes): Promise<Followed> => followed(memo, task, seed, changes);
    const changes =
      typeof control === 'function'
        ? control(await run({}), await run(NONE), shortened(task, seed)[task].turns)
        : control;
    const own = await run(changes);
    const decisions = decisionsTo(own, TASKS[task].target);
    return {
      'Turn limit': shortened(task, seed, changes)[task].turns,
      'Cut (%)': 100 * own.cut,
      'Tokens to target (k)': decisions === null ? null : decisions / 1000,
      Reward: own.after.reward,
    };
  };
}

function cuts(task: Task): Experiment {
  const controls: Record<string, Changes | Control> = {
    T3: {},
    'No cuts': NONE,
    'Random cuts': (t3, uncut, limit) => ({
      'truncation.rule': 'random',
      'truncation.probability': matchingChance(uncut.endings, t3.cut, limit),
    }),
    'A shorter turn limit': (t3, uncut, limit) => ({
      ...NONE,
      [`${task}.turns`]: matchingLimit(uncut.endings, t3.turns, limit),
    }),
  };
  return mapValues(controls, (control) => cutArm(task, control));
}

async function rewardOf(policy: Model, config: Config): Promise<number> {
  return (await evaluate(policy, config, localSource(await Runner.load({ config })))).reward;
}

/** Weights set by hand: it asks at random until it must answer, and then names what it believes most. */
const RANDOM_QUESTIONS: Network = {
  kind: FEATURE_POLICY,
  features: ['bias', 'question.asks', 'answer.lead'],
  hidden: 1,
  weights: Float32Array.of(0, 1, 1, 100),
};

const randomQuestions: Arm = async (seed) => ({
  Reward: await rewardOf(RANDOM_QUESTIONS, shortened('numbers', seed)),
});

const flatGuess =
  (task: Task): Arm =>
  async (seed, memo) => ({ Reward: (await followed(memo, task, seed, {})).after.metrics.flatGuessReward });

const SHIFTS: Record<string, [Task, Changes]> = {
  'Pool of 30': ['circuits', { 'circuits.pool': 30 }],
  '4 circuits': ['circuits', { 'circuits.hidden': 4 }],
  '5 movies seen': ['preferences', { 'preferences.seen': 5 }],
  '30 movies seen': ['preferences', { 'preferences.seen': 30 }],
};

const shifted =
  (changes: Changes): Arm =>
  (seed, memo) =>
    memo.value(['shifted', changes, seed], async () => {
      const figures: Figures = {};
      for (const [title, [task, shift]] of Object.entries(SHIFTS)) {
        const { config, checkpoint } = await memo.run(shortened(task, seed, changes));
        figures[title] = await rewardOf(checkpoint.policy.network, configure(config, shift));
      }
      return figures;
    });

/** As in the paper, the policy that is frozen was trained without cuts. */
const frozen =
  (ending: Ending): Arm =>
  async (seed, memo) => {
    const { drift, solvedBeforeCut } = await memo.value(['frozen', seed], async () => {
      const { config, checkpoint } = await memo.run(shortened('preferences', seed, NONE));
      return probeFrozenPolicy({ config }, checkpoint.policy.network);
    });
    return { Failures: drift[ending].beforeCut.mean, Successes: solvedBeforeCut[ending].mean };
  };

export const T3_EXPERIMENTS = {
  'cuts-circuits': cuts('circuits'),
  'cuts-numbers': {
    ...cuts('numbers'),
    'A limit of 2 turns': cutArm('numbers', { ...NONE, 'numbers.turns': 2 }),
    'Random guesses, then the likeliest answer': randomQuestions,
  },
  'cuts-preferences': { ...cuts('preferences'), 'Ignoring the replies': flatGuess('preferences') },
  'cuts-movies': { ...cuts('movies'), 'Ignoring the replies': flatGuess('movies') },
  'cuts-puzzles': cuts('puzzles'),
  shifts: { T3: shifted({}), 'No cuts': shifted(NONE) },
  frozen: mapValues<string, Ending, Arm>(
    {
      'Forced answer': 'forced-answer',
      Bootstrap: 'bootstrap',
      'Zero reward': 'zero-reward',
      Uncut: 'uncut',
    },
    frozen,
  ),
} satisfies Record<string, Experiment>;
