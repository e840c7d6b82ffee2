import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { range } from '../../src/core/math';
import { Rng } from '../../src/core/rng';

const WORDS =
  'the of search result answer tool call value because so first next try "quoted" naïve → 42'.split(' ');
const GROUPS_A_STEP = 64;

/**
 * A folder of chat logs, a file to a step, and the count of its rollouts. Groups have 8 rollouts of 2 to 12 turns, about
 * 6 kB each, and reward falls at step 25, so that there is a change to explain.
 */
export function writeLog(folder: string, megabytes: number): number {
  mkdirSync(folder);
  const rng = new Rng(1);
  const texts = (role: string, words: number): string[] =>
    range(4000).map(() =>
      JSON.stringify({
        role,
        content: range(rng.integer(words / 2, 1.5 * words))
          .map(() => rng.pick(WORDS))
          .join(' '),
      }),
    );
  const [asked, said] = [texts('user', 80), texts('assistant', 60)];
  let group = 0;
  for (let bytes = 0; bytes < megabytes * 1e6; group++) {
    const step = Math.floor(group / GROUPS_A_STEP);
    const lines = range(8).map(() => {
      const messages = range(rng.integer(2, 12)).flatMap(() => [rng.pick(asked), rng.pick(said)]);
      const reward = Number(rng.chance(step < 25 ? 0.6 : 0.3));
      return `{"step":${step},"group":${group},"repo":"${'abcd'[group % 4]}","reward":${reward},"messages":[${messages}]}\n`;
    });
    appendFileSync(join(folder, `${step}.jsonl`), lines.join(''));
    bytes += Buffer.byteLength(lines.join(''));
  }
  return 8 * group;
}
