/** SPADER on the language model. Every arm has the same tokens and its own best learning rate. */
import { gridOf } from '../../core/lists';
import type { Changes } from '../../training/config/edit';
import type { Outcome } from '../outcome';
import { SPADER_DIAL } from '../results/dials';
import type { Experiment, Figures } from './experiment';
import { alongDial, RATE, tunedArms, tuningSeeds, untrainedArms } from './tuning';

const { preset } = SPADER_DIAL;
const RATES = [0.00075, 0.0015, 0.003];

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
  const arms = { SPADER: {}, ...SPADER_DIAL.changes, ...(isPresetsOwn && ABLATIONS) };
  const grid = gridOf({ [RATE]: isPresetsOwn ? [...RATES, 0.006] : RATES });
  const seeds = tuningSeeds(isPresetsOwn);
  return {
    ...tunedArms({ preset, changes, grid, seeds, score: ({ metrics }) => metrics.f1 }, arms, scores),
    ...untrainedArms({ preset, changes }, scores),
  };
}

export const ISLAND_EXPERIMENTS = alongDial(SPADER_DIAL, experimentOn);
