import { expect, test } from 'vitest';
import { Replayer } from '../../src/rollouts/replay';

const turnsOf = (actions: string) => [...actions].map((action) => ({ action }));

test.each([
  [true, '', 'ab'],
  [true, 'xy', 'abxy'],
  [false, '', 'a'],
  [false, 'xy', 'axy'],
])(
  'a fork at b that keeps its action: %s, and had played "%s", repeats "%s"',
  (keepAction, then, repeated) => {
    const record = { episodes: [{ turns: turnsOf('abcd') }] };
    const replayer = new Replayer({ record, fork: { turn: 1, keepAction, seed: 1 }, then: turnsOf(then) });
    let actions = '';
    for (let next = replayer.next(); next; next = replayer.next()) {
      actions += next.turn.action;
      replayer.advance();
    }
    expect(actions).toBe(repeated);
  },
);
