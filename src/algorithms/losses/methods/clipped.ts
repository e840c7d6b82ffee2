import { clippedSurrogate } from '../clipping';
import type { Loss } from '../loss';

/** One ratio per decision. */
export const clipped: Loss = {
  name: 'clipped',
  title: 'Clipped ratio (PPO, GRPO)',
  uses: ['clipLow', 'clipHigh', 'dualClip', 'aggregation'],
  objective: ({ logRatio, advantage }, options) => clippedSurrogate(logRatio.exp(), advantage, options),
};
