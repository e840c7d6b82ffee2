import type { IslandTask } from '../../src/envs/island/tasks';
import type { Fixture } from './fixture';

export default {
  variants: [{}, { turns: 2 }],
  identity: ({ answers }) => answers.toSorted(),
  twin: (task, rng) => ({ ...task, answers: rng.shuffled(task.answers) }),
  winningReplies: ({ answers }) => [`<answer>${JSON.stringify(answers)}</answer>`],
} satisfies Fixture<IslandTask>;
