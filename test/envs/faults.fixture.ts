import { METER_FOR, type FaultsTask } from '../../src/envs/faults/game';
import type { Fixture } from './fixture';

export default {
  variants: [{}, { parts: 4, turns: 5, slip: 0.5 }],
  identity: ({ kinds }) => kinds,
  twin: (task, rng) => ({ ...task, broken: rng.integer(0, task.kinds.length - 1) }),
  winningReplies: ({ kinds, broken }) => [
    ...kinds.slice(0, broken + 1).map((kind) => `<interact>${METER_FOR[kind]}</interact>`),
    `<answer>${broken + 1}</answer>`,
  ],
} satisfies Fixture<FaultsTask>;
