/** The leaderboard's runs: rollouts spent until a target, for every entrant. */
import { sum } from '../../core/math';
import { withUsual } from '../../training/config/edit';
import type { Config } from '../../training/config/schema';
import { presetConfig } from '../../training/presets';
import { trainToOutcome, type Outcome } from '../contest';
import { ENTRANTS, LANGUAGE_RACE, RACE_TARGETS, raceOn } from '../results/leaderboard';
import { TUNING_SEEDS } from '../race';
import type { Arm, Experiment, Memo } from './experiment';

function race(memo: Memo, config: Config, seed: number): Promise<Outcome> {
  const target = RACE_TARGETS[config.preset];
  const seeded = { ...config, seed };
  return memo.value(['race', seeded, target], () => trainToOutcome({ config: seeded }, target, true));
}

/** Wider than Compare's grid, since a table of logits learns quickest at rates that would wreck a network. */
const LEARNING_RATES = [0.1, 0.3, 1, 3];

/** The learning rate with which the tuning seeds got there soonest. A run that never did counts double. */
async function quickest(memo: Memo, config: Config): Promise<Config> {
  const grid = LEARNING_RATES.map((learningRate) => ({
    ...config,
    optimiser: { ...config.optimiser, learningRate },
  }));
  const costs: number[] = [];
  for (const one of grid) {
    const outcomes: Outcome[] = [];
    for (const seed of TUNING_SEEDS) outcomes.push(await race(memo, one, seed));
    costs.push(sum(outcomes.map(({ rolloutsToTarget, rollouts }) => rolloutsToTarget ?? 2 * rollouts)));
  }
  return grid[costs.indexOf(Math.min(...costs))];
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
        return { Rollouts: rolloutsToTarget, 'Learning rate': config.optimiser.learningRate };
      },
    ],
  );
  return Object.fromEntries(arms);
}

export const RACES: Record<string, Experiment> = Object.fromEntries(
  Object.keys(RACE_TARGETS).map((preset) => [raceOn(preset), races(preset)]),
);
