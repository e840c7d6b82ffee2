import type { TurnCredit } from '../../core/rollout';

/** A turn's credit as files have it: advantage = weight · (return − baseline) / scale. */
export type Working = Record<'return' | 'baseline' | 'scale' | 'weight' | 'advantage', number>;

/** Whitening is folded into baseline and scale. An estimator of another form gives its own result as the return. */
export function workingOf({ advantage, terms }: TurnCredit): Working {
  const { batchMean = 0, batchSpread = 1, reweighting = 1, ...own } = terms;
  const { return: returns, baseline, scale = 1, ...others } = own;
  const usual = returns !== undefined && baseline !== undefined && Object.keys(others).length === 0;
  return {
    return: usual ? returns : (advantage / reweighting) * batchSpread + batchMean || 0,
    baseline: usual ? baseline + batchMean * scale : batchMean,
    scale: (usual ? scale : 1) * batchSpread,
    weight: reweighting,
    advantage,
  };
}
