/** CoD on the bases that leave their notes blank. Every arm has the same tokens and its own best learning rate. */
import { gridOf } from '../../core/lists';
import type { Changes } from '../../training/config/edit';
import type { Outcome } from '../outcome';
import { COD_DIAL } from '../results/dials';
import { GRADIENT_ARMS, largestFall } from '../stability';
import type { Experiment, Figures } from './experiment';
import { alongDial, RATE, tunedArms, tuningSeeds, untrainedArms, type Tuning } from './tuning';

const { preset, changes: CONTROLS } = COD_DIAL;
const LAKE_RATES = gridOf({ [RATE]: [0.0003, 0.001, 0.003, 0.006] });

const withMeanReward =
  (figuresOf: (outcome: Outcome) => Figures) =>
  (outcome: Outcome): Figures => ({ ...figuresOf(outcome), 'Mean training reward': outcome.meanReward });

function firstAndLast({ after: { successByPosition: successes = [] } }: Outcome): Figures {
  return { 'Task 1': successes[0], [`Task ${successes.length}`]: successes.at(-1)! };
}

/** The preset's own level of the dial has every control. The others have the one that never credits a note. */
function credit(changes: Changes, isPresetsOwn: boolean): Experiment {
  const controls = isPresetsOwn ? CONTROLS : { 'Per task': CONTROLS['Per task'] };
  const seeds = tuningSeeds(isPresetsOwn);
  const score: Tuning['score'] = ({ successByPosition }) => successByPosition![3];
  return {
    ...tunedArms(
      { preset, changes, grid: LAKE_RATES, seeds, score },
      { CoD: {}, ...controls },
      withMeanReward(firstAndLast),
    ),
    ...untrainedArms({ preset, changes }, firstAndLast),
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
  withMeanReward((outcome) => ({ ...firstAndLast(outcome), Reward: outcome.after.reward })),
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
  GRADIENT_ARMS,
  withMeanReward(({ after, curve }) => ({
    Reward: after.reward,
    'Largest fall': largestFall(curve.map(({ reward }) => reward)),
  })),
);

export const BLANKS_EXPERIMENTS: Record<string, Experiment> = {
  ...alongDial(COD_DIAL, credit),
  'lm-notes-long': longSequences,
  'lm-stale': staleSamples,
};
