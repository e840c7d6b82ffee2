import type { Loss } from '../loss';

/**
 * The geometric mean of a rollout's ratios, each clipped in log space (arXiv 2507.20673). As in GSPO, each decision
 * keeps its own advantage, so credit by turn survives.
 */
export const gmpo: Loss = {
  name: 'gmpo',
  title: 'GMPO geometric mean',
  aggregation: 'sequence-mean',
  uses: ['clipLow', 'clipHigh'],
  objective({ logRatio, advantage, rollouts }, { clipLow, clipHigh }) {
    const { sum, size } = rollouts();
    const tooHigh = advantage.greater(0).logicalAnd(logRatio.greater(clipHigh));
    const tooLow = advantage.less(0).logicalAnd(logRatio.less(-clipLow));
    const isClipped = tooHigh.logicalOr(tooLow);
    const capped = logRatio.clipByValue(-clipLow, clipHigh).where(isClipped, logRatio);
    const value = sum(capped).div(size).exp().mul(advantage);
    const kept = isClipped.logicalNot().toFloat();
    return { value, slope: value.mul(kept), kept };
  },
};
