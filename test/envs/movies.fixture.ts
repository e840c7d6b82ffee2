import { dot } from '../../src/core/math';
import type { ViewerTask } from '../../src/envs/preferences/catalogue';
import type { Fixture } from './fixture';
import preferences from './preferences.fixture';

export default {
  variants: [{}, { seen: 2, unseen: 40, sampling: 'favourites' }],
  twin: preferences.twin,
  winningReplies(task) {
    const worth = ({ scores }) => dot(scores, task.weights);
    const [best] = task.unseen.toSorted((one, other) => worth(other) - worth(one));
    return [preferences.winningReplies(task)[0], `<answer>${best.name}</answer>`];
  },
} satisfies Fixture<ViewerTask>;
