import * as z from 'zod';
import { integerSetting } from '../../core/settings';
import { actionsSetting, defineProbe, markedAction, noiseSetting } from './define';

export const keyDoor = defineProbe(
  {
    title: 'Key and door',
    summary:
      'One early choice, paid late, through noise: the first turn picks a key, and the last pays if it fits.',
    options: z.strictObject({
      delay: integerSetting({
        title: 'Delay',
        help: 'The rooms between the key and the door.',
        max: 94,
        initial: 20,
      }),
      actions: actionsSetting(4),
      noise: noiseSetting('Each room adds or subtracts this much reward, at random.', 0.8),
    }),
  },
  // Node 2p + k is place p, with k = 1 for the right key.
  ({ delay, actions, noise }) => ({
    horizon: delay + 2,
    actions,
    nodes: 2 * (delay + 2),
    states: delay + 2,
    stateOf: (node) => node >> 1,
    move(node, action) {
      const isRight = action === markedAction(0, actions);
      if (node < 2) return { next: 2 + Number(isRight), reward: 0, verdict: isRight ? 'right' : 'wrong' };
      return node >> 1 > delay
        ? { reward: node & 1, verdict: 'idle' }
        : { next: node + 2, reward: 0, noise, verdict: 'idle' };
    },
    rules: `Your first action picks a key. You then cross ${delay} rooms, which pay at random whatever you do. The door at the end pays 1 if your key fits.`,
    describeState: (state) => (state === 0 ? 'The keys' : state > delay ? 'The door' : `Room ${state}`),
    describeNode: (node) =>
      node < 2 ? 'No key yet.' : `It holds ${node & 1 ? 'the right' : 'a wrong'} key, and cannot tell.`,
  }),
);
