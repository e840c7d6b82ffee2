/** Measures the leaderboard, for the page and docs/estimators.md: npx tsx scripts/leaderboard.ts. It resumes if it is stopped. */
import { writeFileSync } from 'node:fs';
import { trainToOutcome, type Outcome } from '../src/analysis/contest';
import { ENTRANTS, type Leaderboard, type Standing } from '../src/analysis/leaderboard';
import { learningRateGrid, TUNING_SEEDS, USUAL_TARGET } from '../src/analysis/race';
import { sum } from '../src/core/math';
import { withUsual } from '../src/training/config/edit';
import type { Config } from '../src/training/config/schema';
import { presetConfig } from '../src/training/presets';
import { PROBE_PRESETS } from '../src/training/presets/probes';
import { cached, overSeeds } from './experiments/harness';

const LANGUAGE = 'lm-cod-lake';
const targets = {
  ...Object.fromEntries(Object.keys(PROBE_PRESETS).map((preset) => [preset, USUAL_TARGET])),
  [LANGUAGE]: 0.7,
};

function race(config: Config, seed: number): Promise<Outcome> {
  const target = targets[config.preset as keyof typeof targets];
  const seeded = { ...config, seed };
  return cached(['race', seeded, target], () => trainToOutcome({ config: seeded }, target, true));
}

/** The learning rate with which the tuning seeds got there soonest. A run that never did counts double. */
async function quickest(config: Config): Promise<Config> {
  const grid = learningRateGrid(config);
  const costs: number[] = [];
  for (const one of grid) {
    const outcomes: Outcome[] = [];
    for (const seed of TUNING_SEEDS) outcomes.push(await race(one, seed));
    costs.push(sum(outcomes.map(({ rolloutsToTarget, rollouts }) => rolloutsToTarget ?? 2 * rollouts)));
  }
  return grid[costs.indexOf(Math.min(...costs))];
}

async function standingOf(config: Config): Promise<Standing> {
  const outcomes = await overSeeds((seed) => race(config, seed));
  return {
    learningRate: config.optimiser.learningRate,
    rolloutsToTarget: outcomes.map(({ rolloutsToTarget }) => rolloutsToTarget),
  };
}

const standings: Leaderboard['standings'] = Object.fromEntries(ENTRANTS.map(({ title }) => [title, {}]));
for (const preset of Object.keys(targets)) {
  for (const { title, estimator, settings, isMain } of ENTRANTS) {
    if (preset === LANGUAGE && !isMain) continue;
    // Only the estimator differs, so CoD's reweighting is off for all.
    const config = presetConfig(
      preset,
      withUsual({ 'credit.estimator': estimator, 'credit.reweight': false, ...settings }),
    );
    standings[title][preset] = await standingOf(preset === LANGUAGE ? config : await quickest(config));
    console.log(preset, title, JSON.stringify(standings[title][preset]));
  }
}
writeFileSync(
  'src/analysis/leaderboard.data.json',
  JSON.stringify({ targets, standings } satisfies Leaderboard),
);
