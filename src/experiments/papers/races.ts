/** The leaderboard's runs: rollouts spent until a target, for every entrant. */
import { range } from '../../core/math';
import { withUsual } from '../../training/config/edit';
import type { Config } from '../../training/config/schema';
import { presetConfig } from '../../training/presets';
import { trainToOutcome, type Outcome } from '../outcome';
import { ENTRANTS, LANGUAGE_RACE, RACE_TARGETS, raceOn } from '../results/leaderboard';
import { LEARNING_RATE } from '../results/results';
import type { Arm, Experiment, Memo } from './experiment';

function race(memo: Memo, config: Config, seed: number): Promise<Outcome> {
  const target = RACE_TARGETS[config.preset];
  const seeded = { ...config, seed };
  return memo.value(['race', seeded, target], () => trainToOutcome({ config: seeded }, target, true));
}

/** Wider than Compare's grid, since a table of logits learns quickest at rates that would wreck a network. */
const LEARNING_RATES = [3, 1, 0.3, 0.1];

/** A high rate is a gamble, which a few seeds can all win. */
const TUNING_SEEDS = range(10).map((index) => 1001 + index);

/** The learning rate with which the tuning seeds got there soonest. A run that never did counts double. */
async function quickest(memo: Memo, config: Config): Promise<Config> {
  let best = { config, cost: Infinity };
  for (const learningRate of LEARNING_RATES) {
    const tried = { config: { ...config, optimiser: { ...config.optimiser, learningRate } }, cost: 0 };
    for (const seed of TUNING_SEEDS) {
      const { rolloutsToTarget, rollouts } = await race(memo, tried.config, seed);
      tried.cost += rolloutsToTarget ?? 2 * rollouts;
      if (tried.cost > best.cost) break;
    }
    if (tried.cost <= best.cost) best = tried;
  }
  return best.config;
}

function races(preset: string): Experiment {
  const isLanguage = preset === LANGUAGE_RACE;
  const arms = ENTRANTS.filter(({ isMain }) => isMain || !isLanguage).map(
    ({ title, estimator, settings }): [string, Arm] => [
      title,
      async (seed, memo) => {
        // Only the estimator differs, so CoD's reweighting is off for all.
        const changes = withUsual({ 'credit.estimator': estimator, 'credit.reweight': false, ...settings });
        const usual = presetConfig(preset, changes);
        const config = isLanguage ? usual : await quickest(memo, usual);
        const { rolloutsToTarget } = await race(memo, config, seed);
        return { Rollouts: rolloutsToTarget, [LEARNING_RATE]: config.optimiser.learningRate };
      },
    ],
  );
  return Object.fromEntries(arms);
}

export const RACES: Record<string, Experiment> = Object.fromEntries(
  Object.keys(RACE_TARGETS).map((preset) => [raceOn(preset), races(preset)]),
);
