import * as z from 'zod';
import { integerSetting } from '../../core/settings';
import { actionsSetting, defineProbe, horizonSetting, markedAction, noiseSetting } from './define';

export const locks = defineProbe(
  {
    title: 'Locks',
    summary:
      'States that recur: open a row of locks in time. A wrong key wastes a turn, and only the last lock pays.',
    options: z
      .strictObject({
        locks: integerSetting({
          title: 'Locks',
          help: 'How many locks must be opened.',
          min: 1,
          max: 48,
          initial: 16,
        }),
        horizon: horizonSetting(40),
        actions: actionsSetting(4),
        setback: integerSetting({
          title: 'Setback',
          help: 'A wrong key closes this many locks again.',
          max: 48,
          initial: 0,
        }),
        noise: noiseSetting('Each turn adds or subtracts this much reward, at random.', 0),
      })
      .refine(({ locks, horizon }) => locks <= horizon, {
        path: ['locks'],
        error: 'must be at most the horizon, or they could never be opened',
      }),
  },
  ({ locks, horizon, actions, setback, noise }) => ({
    horizon,
    actions,
    nodes: locks,
    states: locks,
    stateOf: (node) => node,
    move(node, action) {
      if (action !== markedAction(node, actions))
        return { next: Math.max(0, node - setback), reward: 0, noise, verdict: 'wrong' };
      return node + 1 < locks
        ? { next: node + 1, reward: 0, noise, verdict: 'right' }
        : { reward: 1, noise, verdict: 'right' };
    },
    rules: `Open ${locks} locks in a row, and the last pays 1. Each has one right key. A wrong key wastes a turn${setback ? `, and closes ${setback} of them again` : ''}.`,
    describeState: (state) => `Lock ${state + 1}`,
    describeNode: (node) => `At lock ${node + 1} of ${locks}.`,
  }),
);
