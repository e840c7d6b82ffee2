import type { CircuitsTask } from '../../src/envs/circuits/game';
import type { Fixture } from './fixture';

export default {
  variants: [{}, { pool: 30, hidden: 4, slip: 0.5 }],
  twin: (task, rng) => ({ ...task, hidden: task.hidden.map(() => rng.integer(0, task.pool.length - 1)) }),
  winningReplies: ({ hidden }) => [
    '<interact>A(1, 0, 1)</interact>',
    `<answer>${hidden.map((index) => index + 1).join(', ')}</answer>`,
  ],
} satisfies Fixture<CircuitsTask>;
