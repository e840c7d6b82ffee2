import * as z from 'zod';
import { integerSetting } from '../../core/settings';
import { actionsSetting, defineProbe, horizonSetting, markedAction, noiseSetting } from './define';

export const deadTail = defineProbe(
  {
    title: 'Dead tail',
    summary:
      'A fatal move that goes unnoticed: some turns have one, and play goes on unawares until the end pays nothing.',
    options: z.strictObject({
      horizon: horizonSetting(32),
      every: integerSetting({
        title: 'Trap every',
        help: 'One turn in this many has a fatal action, starting with the first.',
        min: 1,
        max: 96,
        initial: 4,
      }),
      actions: actionsSetting(4),
      noise: noiseSetting('The last turn adds or subtracts this much reward, at random.', 0.5),
    }),
  },
  // Node 2t + d is turn t, with d = 1 once the task is lost.
  ({ horizon, every, actions, noise }) => ({
    horizon,
    actions,
    nodes: 2 * (horizon + 1),
    states: horizon,
    stateOf: (node) => Math.min(node >> 1, horizon - 1),
    move(node, action) {
      const [step, wasLost] = [node >> 1, node & 1];
      const matters = step % every === 0 && !wasLost;
      const isFatal = matters && action === markedAction(step, actions);
      const isLost = wasLost | Number(isFatal);
      const isLast = step === horizon - 1;
      return {
        next: 2 * Math.min(step + 1, horizon) + isLost,
        reward: isLast ? 1 - isLost : 0,
        noise: isLast ? noise : 0,
        verdict: isFatal ? 'wrong' : matters ? 'right' : 'idle',
      };
    },
    rules: `Take ${horizon} steps, and the last pays 1. On some steps one action is fatal: nothing will tell you, but the last step then pays nothing.`,
    describeState: (state) => `Step ${state + 1}`,
    describeNode: (node) => (node & 1 ? 'The task is lost, and it cannot tell.' : 'Still alive.'),
  }),
);
