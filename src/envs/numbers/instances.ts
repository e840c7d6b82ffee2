/** An instance is a secret with an opening guess. A fifth of them are kept for evaluation. */
import { Rng } from '../../core/rng';
import type { Split } from '../contract';
import type { NumbersTask } from './game';
import { compare, spaceOf, writeMatch } from './space';

/** The paper's groups as far as they are known: digits, symbols, and the feedback to the opening guess. */
const PAPER_GROUPS: [number, number, string[]][] = [
  [3, 4, ['0A3B', '2A0B', '1A2B']],
  [3, 5, ['1A2B', '0A3B', '1A0B', '2A0B']],
  [4, 4, ['0A4B']],
  [4, 5, ['3A0B']],
];
const HELD_OUT_EVERY = 5;

export function symbolsOf(count: number): string {
  return count === 10 ? '0123456789' : '123456789'.slice(0, count);
}

export function paperInstances(): Record<Split, NumbersTask[]> {
  const all = PAPER_GROUPS.flatMap(([digits, count, replies]) => {
    const size = { digits, symbols: symbolsOf(count) };
    const { secrets } = spaceOf(size);
    return secrets.flatMap((secret) =>
      secrets
        .filter((opening) => replies.includes(writeMatch(compare(opening, secret))))
        .map((opening) => ({ ...size, secret, opening })),
    );
  });
  const shuffled = new Rng(0).shuffled(all);
  const heldOut = Math.ceil(all.length / HELD_OUT_EVERY);
  return { test: shuffled.slice(0, heldOut), train: shuffled.slice(heldOut) };
}

export function drawInstance(digits: number, symbolCount: number, split: Split, rng: Rng): NumbersTask {
  const size = { digits, symbols: symbolsOf(symbolCount) };
  const { secrets } = spaceOf(size);
  const count = secrets.length;
  for (;;) {
    const pair = rng.integer(0, count * (count - 1) - 1);
    if ((pair % HELD_OUT_EVERY === 0) !== (split === 'test')) continue;
    const secret = Math.floor(pair / (count - 1));
    return {
      ...size,
      secret: secrets[secret],
      opening: secrets[(secret + 1 + (pair % (count - 1))) % count],
    };
  }
}
