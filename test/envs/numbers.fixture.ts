import type { NumbersTask } from '../../src/envs/numbers/game';
import { compare, spaceOf, writeMatch } from '../../src/envs/numbers/space';
import type { Fixture } from './fixture';

export default {
  variants: [{}, { paperSet: true, slip: 0.5 }],
  twin(task, rng) {
    const reply = (secret) => writeMatch(compare(task.opening, secret));
    const alike = spaceOf(task).secrets.filter((secret) => reply(secret) === reply(task.secret));
    return { ...task, secret: rng.pick(alike) };
  },
  winningReplies: ({ secret }) => [`<interact>${secret}</interact>`, `<answer>${secret}</answer>`],
} satisfies Fixture<NumbersTask>;
