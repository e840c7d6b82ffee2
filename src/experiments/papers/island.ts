/** SPADER on the language model. Every arm has the same tokens and its own best learning rate. */
import type { Changes } from '../../training/config/edit';
import type { Outcome } from '../outcome';
import { SPADER_DIAL } from '../results/claims/spaderDial';
import { mapValues, type Experiment, type Figures } from './experiment';
import { gridOf, tunedArm, tuningSeeds, untrainedArm } from './tuning';

const { preset, levels } = SPADER_DIAL;
const RATE = 'optimiser.learningRate';
const RATES = [0.00075, 0.0015, 0.003];

const ARMS: Record<string, Changes> = {
  SPADER: {},
  // As in the authors' baseline, the tool cost and the format penalty stay.
  GRPO: { 'credit.estimator': 'grpo', 'rewards.discovery': 0, 'rewards.novelty': 0 },
  "GRPO with SPADER's reward": { 'credit.estimator': 'grpo' },
};

const ABLATIONS: Record<string, Changes> = {
  'No novelty premium': { 'rewards.novelty': 0 },
  // Every find is paid what SPADER pays for the rarest, α + β.
  'No premium, larger base reward': { 'rewards.novelty': 0, 'rewards.discovery': 5 },
};

function scores({ after: { metrics, turns } }: Outcome): Figures {
  return {
    F1: metrics.f1,
    Recall: metrics.recall,
    Precision: metrics.precision,
    Retrieved: metrics.retrievedRecall,
    Turns: turns,
  };
}

/** The preset's own level also has the ablations and a fourth rate. */
function experimentOn(changes: Changes, isPresetsOwn: boolean): Experiment {
  const arms = isPresetsOwn ? { ...ARMS, ...ABLATIONS } : ARMS;
  const grid = gridOf({ [RATE]: isPresetsOwn ? [...RATES, 0.006] : RATES });
  const seeds = tuningSeeds(isPresetsOwn);
  return {
    ...mapValues(arms, (own) =>
      tunedArm(
        { preset, changes: { ...changes, ...own }, grid, seeds, score: ({ metrics }) => metrics.f1 },
        (outcome, chosen) => ({ ...scores(outcome), 'Learning rate': Number(chosen[RATE]) }),
      ),
    ),
    'Base model at temperature 0.1': untrainedArm({ preset, changes }, 0.1, scores),
    'Base model': untrainedArm({ preset, changes }, 1, scores),
  };
}

export const ISLAND_EXPERIMENTS: Record<string, Experiment> = Object.fromEntries(
  levels.map(({ experiment, changes }) => [experiment, experimentOn(changes, experiment === 'lm-island')]),
);
