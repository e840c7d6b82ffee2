import { oneSideMask } from '../clipping';
import type { Loss } from '../loss';

/** The mask without the ratio (arXiv 2509.24203): A·M·log(π/π_old). */
export const recOneSide: Loss = {
  name: 'rec-oneside',
  title: 'REC-OneSide-NoIS',
  uses: ['clipLow', 'clipHigh', 'aggregation'],
  objective({ logRatio, advantage }, { clipLow, clipHigh }) {
    const kept = oneSideMask(logRatio.exp(), advantage, clipLow, clipHigh);
    const slope = advantage.mul(kept);
    return { value: slope.mul(logRatio), slope, kept };
  },
};
