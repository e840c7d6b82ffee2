import type { Loss } from '../loss';

/** The ratio is clipped as a weight, so no decision loses its gradient (arXiv 2506.13585): clip(ρ)·A·log(π/π_old). */
export const cispo: Loss = {
  name: 'cispo',
  title: 'CISPO clipped weight',
  uses: ['clipLow', 'clipHigh', 'aggregation'],
  objective({ logRatio, advantage }, { clipLow, clipHigh }) {
    const slope = logRatio
      .exp()
      .clipByValue(1 - clipLow, 1 + clipHigh)
      .mul(advantage);
    return { value: slope.mul(logRatio), slope, kept: slope.onesLike() };
  },
};
