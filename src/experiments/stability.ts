/** CoD's ablation: three gradient estimators on Alchemy, with the same advantages. */
import { largestSize, maximum, mean } from '../core/math';
import type { Changes } from '../training/config/edit';
import type { Config } from '../training/config/schema';
import { presetConfig } from '../training/presets';
import type { Run } from '../training/run';

export const GRADIENT_ESTIMATORS = {
  grpo: {
    title: 'GRPO',
    weight: 'A · ρ · M',
    changes: { 'loss.objective': 'clipped', 'credit.reweight': false },
  },
  rec: {
    title: 'REC-OneSide-NoIS',
    weight: 'A · M',
    changes: { 'loss.objective': 'rec-oneside', 'credit.reweight': false },
  },
  adaptive: {
    title: 'Adaptive reweighting',
    weight: 'A · exp(A/T) · M',
    changes: { 'loss.objective': 'rec-oneside', 'credit.reweight': true },
  },
} satisfies Record<string, { title: string; weight: string; changes: Changes }>;
/** As the arms of an experiment, in which the method comes first. */
export const GRADIENT_ARMS: Record<string, Changes> = Object.fromEntries(
  Object.values(GRADIENT_ESTIMATORS)
    .toReversed()
    .map(({ title, changes }) => [title, changes]),
);

export type GradientEstimator = keyof typeof GRADIENT_ESTIMATORS;

/** The authors sync weights every 4 steps. On fresh samples ρ = 1, and the first two estimators coincide. */
export const STALE_SAMPLES = { 'optimiser.staleness': 4, 'optimiser.steps': 2, updates: 120 };

export function stabilityConfig(estimator: GradientEstimator, changes: Changes = {}): Config {
  return presetConfig('cod-alchemy', {
    ...STALE_SAMPLES,
    ...GRADIENT_ESTIMATORS[estimator].changes,
    ...changes,
  });
}

/** The paper smooths its curves over this many steps. */
const WINDOW = 17;

/** The most that the running mean falls below its best so far. */
export function largestFall(values: number[], window = WINDOW): number {
  const smoothed = values.slice(window - 1).map((_, start) => mean(values.slice(start, start + window)));
  return largestSize(smoothed.map((value, index) => maximum(smoothed.slice(0, index + 1)) - value));
}

/** What the tables say of a finished run. The advantage is the one that the loss sees, after any reweighting. */
export const STABILITY_FIGURES: Record<string, (run: Run) => number> = {
  [`Mean advantage, first ${WINDOW} updates`]: ({ history }) =>
    mean(history.slice(0, WINDOW).map((metrics) => metrics.reweightedMeanAdvantage)),
  [`Mean advantage, last ${WINDOW}`]: ({ history }) =>
    mean(history.slice(-WINDOW).map((metrics) => metrics.reweightedMeanAdvantage)),
  'Largest fall in reward': ({ history }) => largestFall(history.map(({ reward }) => reward)),
  'Final reward, evaluated': ({ after }) => after!.reward,
};
