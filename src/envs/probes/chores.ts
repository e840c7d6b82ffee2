import * as z from 'zod';
import { integerSetting } from '../../core/settings';
import { actionsSetting, defineProbe, horizonSetting, markedAction, noiseSetting } from './define';

export const chores = defineProbe(
  {
    title: 'Chores',
    summary: 'Many small rewards: each turn pays a little for its own right action.',
    options: z.strictObject({
      horizon: horizonSetting(40),
      actions: actionsSetting(4),
      delay: integerSetting({
        title: 'Delay',
        help: 'The reward for a chore comes this many turns later.',
        max: 96,
        initial: 0,
      }),
      noise: noiseSetting('Each reward is this much higher or lower, at random.', 0),
    }),
  },
  ({ horizon, actions, delay, noise }) => ({
    horizon,
    actions,
    delay,
    nodes: horizon + 1,
    states: horizon,
    stateOf: (node) => Math.min(node, horizon - 1),
    move(node, action) {
      const isRight = action === markedAction(Math.min(node, horizon - 1), actions);
      return {
        next: Math.min(node + 1, horizon),
        reward: isRight ? 1 / horizon : 0,
        noise,
        verdict: isRight ? 'right' : 'wrong',
      };
    },
    rules: `Do ${horizon} chores, one a turn. Each has one right action, which pays 1/${horizon}${delay ? `, ${delay} turns later` : ''}.`,
    describeState: (state) => `Chore ${state + 1}`,
    describeNode: (node) => `${node} of ${horizon} chores tried.`,
  }),
);
