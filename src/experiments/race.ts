/** How soon a run gets somewhere, in rollouts spent. No tfjs here, so the page can use it. */
import { mean } from '../core/math';
import type { Config } from '../training/config/schema';
import { EXPECTED_REWARD } from '../rollouts/tally';
import type { Run, UpdateMetrics } from '../training/run';

export const USUAL_TARGET = 0.8;

/** The seeds on which a scorecard trains each estimator. */
export const RACE_SEEDS = [1, 2, 3];

/** One batch alone would cross the line early, by luck. */
const WINDOW = 5;

/** What the policy that played a batch earns: exactly on a probe, and else in that batch. */
export const rewardAt = ({ metrics, reward }: UpdateMetrics): number => metrics[EXPECTED_REWARD] ?? reward;

/**
 * The rollouts spent until the policy first earned `target`, or null if it never did. On a probe that is its exact
 * expected reward. Elsewhere it is the mean of five training batches in a row.
 */
export function rolloutsToTarget(
  { history, after }: Pick<Run, 'history' | 'after'>,
  target: number,
): number | null {
  const spent = (index: number): number => history[index]?.rollouts ?? 0;
  const exact = [...history, ...(after ? [after] : [])].map(({ metrics }) => metrics[EXPECTED_REWARD]);
  if (exact[0] !== undefined) {
    const reached = exact.findIndex((reward) => reward >= target);
    // The policy that played a batch was made by the batches before it.
    return reached < 0 ? null : spent(reached - 1);
  }
  const reached = history.findIndex(
    (_, end) => end >= WINDOW - 1 && mean(history.slice(end + 1 - WINDOW, end + 1).map(rewardAt)) >= target,
  );
  return reached < 0 ? null : spent(reached);
}

/** The middle run, with those that never got there as the slowest. Null if it is one of them. */
export function medianRollouts(runs: (number | null)[]): number | null {
  const sorted = runs.map((rollouts) => rollouts ?? Infinity).sort((a, b) => a - b);
  const median = (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
  return Number.isFinite(median) ? median : null;
}

/** Far from the seeds that results are reported on. */
export const TUNING_SEEDS = [1001, 1002];

/** The same settings with a third of their learning rate, with it, and with three times it. */
export function learningRateGrid(config: Config): Config[] {
  const rates = [1 / 3, 1, 3].map((factor) =>
    Math.min(10, Number((factor * config.optimiser.learningRate).toPrecision(2))),
  );
  return rates.map((learningRate) => ({ ...config, optimiser: { ...config.optimiser, learningRate } }));
}

/** What tuning raises: the mean reward over a run, so that being quick and being steady both count. */
export function areaUnder({ history }: Pick<Run, 'history'>): number {
  return mean(history.map(rewardAt));
}

/** `areas` holds those of each config's tuning seeds. */
export function bestOf(grid: Config[], areas: number[][]): Config {
  const means = areas.map(mean);
  return grid[means.indexOf(Math.max(...means))];
}
