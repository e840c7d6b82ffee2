/** CoD's ablation: three gradient estimators on Alchemy, with the same advantages. */
import type { Changes } from './config/edit';
import type { Config } from './config/schema';
import { presetConfig } from './presets';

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
