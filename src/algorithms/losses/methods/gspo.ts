import { clippedSurrogate } from '../clipping';
import type { Loss } from '../loss';

/** One ratio per rollout: the geometric mean over its decisions, with a clip range of its own. */
export const gspo: Loss = {
  name: 'gspo',
  title: 'GSPO sequence ratio',
  aggregation: 'sequence-mean',
  uses: ['sequenceClipLow', 'sequenceClipHigh', 'dualClip'],
  objective({ logRatio, advantage, rollouts }, options) {
    const { sum, size } = rollouts();
    const range = { clipLow: options.sequenceClipLow, clipHigh: options.sequenceClipHigh };
    return clippedSurrogate(sum(logRatio).div(size).exp(), advantage, { ...options, ...range });
  },
};
