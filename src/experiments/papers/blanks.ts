/** CoD on the bases that leave their notes blank. Every arm has the same tokens and its own best learning rate. */
import type { Changes } from '../../training/config/edit';
import type { Outcome } from '../outcome';
import { COD_DIAL } from '../results/claims/codDial';
import { GRADIENT_ESTIMATORS, largestFall } from '../stability';
import { CONTROLS } from './cod';
import { mapValues, type Experiment, type Figures } from './experiment';
import { gridOf, tunedArm, tuningSeeds, untrainedArm, type Tuning } from './tuning';

const { preset } = COD_DIAL;
const RATE = 'optimiser.learningRate';
const LAKE_RATES = gridOf({ [RATE]: [0.0003, 0.001, 0.003, 0.006] });

function tunedArms(
  { changes, ...tuning }: Tuning,
  arms: Record<string, Changes>,
  figuresOf: (outcome: Outcome) => Figures,
): Experiment {
  return mapValues(arms, (own) =>
    tunedArm({ ...tuning, changes: { ...changes, ...own } }, (outcome, chosen) => ({
      ...figuresOf(outcome),
      'Mean training reward': outcome.meanReward,
      'Learning rate': Number(chosen[RATE]),
    })),
  );
}

function firstAndLast({ after: { successByPosition: successes = [] } }: Outcome): Figures {
  return { 'Task 1': successes[0], [`Task ${successes.length}`]: successes.at(-1)! };
}

/** The preset's own level of the dial has every control. The others have the one that never credits a note. */
function credit(changes: Changes, isPresetsOwn: boolean): Experiment {
  const controls = isPresetsOwn ? CONTROLS : { 'Per task': CONTROLS['Per task'] };
  const seeds = tuningSeeds(isPresetsOwn);
  const score: Tuning['score'] = ({ successByPosition }) => successByPosition![3];
  return {
    ...tunedArms({ preset, changes, grid: LAKE_RATES, seeds, score }, { CoD: {}, ...controls }, firstAndLast),
    'Base model at temperature 0.1': untrainedArm({ preset, changes }, 0.1, firstAndLast),
    'Base model': untrainedArm({ preset, changes }, 1, firstAndLast),
  };
}

const longSequences = tunedArms(
  {
    preset,
    changes: { 'sequence.tasks': 12, 'batch.groups': 2 },
    grid: LAKE_RATES,
    seeds: tuningSeeds(false),
    score: ({ reward }) => reward,
  },
  { CoD: {}, 'Whole sequence': CONTROLS['Whole sequence'] },
  (outcome) => ({ ...firstAndLast(outcome), Reward: outcome.after.reward }),
);

/** On alchemy a failure runs to the round limit, so the mean advantage is negative and reweighting acts. */
const staleSamples = tunedArms(
  {
    preset: 'lm-cod-alchemy',
    changes: {
      'optimiser.staleness': 12,
      'optimiser.minibatches': 2,
      'batch.groups': 2,
      updates: 200,
      maxTokens: 100_000,
      'evaluation.rollouts': 500,
    },
    grid: gridOf({ [RATE]: [0.0001, 0.0003, 0.001] }),
    seeds: tuningSeeds(false),
    score: ({ reward }) => reward,
  },
  Object.fromEntries(
    Object.values(GRADIENT_ESTIMATORS)
      .map(({ title, changes }) => [title, changes])
      .reverse(),
  ),
  ({ after, curve }) => ({
    Reward: after.reward,
    'Largest fall': largestFall(curve.map(({ reward }) => reward)),
  }),
);

export const BLANKS_EXPERIMENTS: Record<string, Experiment> = {
  ...Object.fromEntries(
    COD_DIAL.levels.map(({ experiment, changes }) => [
      experiment,
      credit(changes, experiment === 'lm-notes'),
    ]),
  ),
  'lm-notes-long': longSequences,
  'lm-stale': staleSamples,
};
