/** The steps from which trainers build advantages, in plain arithmetic on one step's rows. */
import { mean, sum } from '../../../core/math';
import { sampleVariance } from '../../../core/statistics';
import type { Row } from './rows';

/** Turns the rewards of one baseline into advantages. */
export type Scaling = (rewards: number[]) => (reward: number) => number;

export const scaledBy =
  (scaleOf: (rewards: number[]) => number): Scaling =>
  (rewards) => {
    const [centre, scale] = [mean(rewards), scaleOf(rewards)];
    return (reward) => (reward - centre) / scale;
  };

export const SCALINGS: Scaling[] = [
  scaledBy((rewards) => Math.sqrt(sampleVariance(rewards)) + 1e-6),
  scaledBy((rewards) => Math.sqrt(sampleVariance(rewards)) + 1e-4),
  scaledBy((rewards) => Math.sqrt(sampleVariance(rewards) * (1 - 1 / rewards.length)) + 1e-6),
  scaledBy(() => 1),
];

/** A row's advantage against the rows with its key, each counted `votes` times. */
export function against(
  rows: Row[],
  scaling: Scaling,
  keyOf: (row: Row) => number,
  votes = ({ isPeer }: Row): number => Number(isPeer),
): number[] {
  const pools: number[][] = [];
  const keys = rows.map(keyOf);
  rows.forEach((row, at) => {
    const pool = (pools[keys[at]] ??= []);
    for (let left = votes(row); left > 0; left--) pool.push(row.reward);
  });
  const scalers = pools.map(scaling);
  return rows.map((row, at) => scalers[keys[at]](row.reward));
}

export const byGroup = ({ group }: Row): number => group;

export function whitened(values: number[], weights: number[], lost: number): number[] {
  const centre = sum(values.map((value, at) => value * weights[at])) / sum(weights);
  const variance =
    sum(values.map((value, at) => weights[at] * (value - centre) ** 2)) / (sum(weights) - lost);
  return values.map((value) => (value - centre) / Math.sqrt(variance + 1e-8));
}
