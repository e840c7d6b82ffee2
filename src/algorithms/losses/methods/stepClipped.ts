import { clippedSurrogate } from '../clipping';
import type { Loss } from '../loss';

/** One ratio per turn: the product over its decisions. The turn's value is shared among them. */
export const stepClipped: Loss = {
  name: 'step-clipped',
  title: 'Clipped ratio per turn',
  uses: ['clipLow', 'clipHigh', 'dualClip', 'aggregation'],
  objective({ logRatio, advantage, turns }, options) {
    const { sum, size } = turns();
    const objective = clippedSurrogate(sum(logRatio).exp(), advantage, options);
    return { ...objective, value: objective.value.div(size) };
  },
};
