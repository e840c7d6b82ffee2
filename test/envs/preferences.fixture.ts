import type { ViewerTask } from '../../src/envs/preferences/catalogue';
import type { Fixture } from './fixture';

export default {
  variants: [{}, { seen: 30, sampling: 'extremes' }],
  twin: (task, rng) => ({ ...task, weights: rng.shuffled(task.weights) }),
  winningReplies: ({ weights, seen }) => [
    `<interact>Guess: ${weights.join(', ')}\nQuestion: ${seen[0].name} or ${seen[1].name}?</interact>`,
    `<answer>${weights.join(', ')}</answer>`,
  ],
} satisfies Fixture<ViewerTask>;
