import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { shareOut } from '../src/core/queue';

test('while one worker is held up, the other takes the rest in order', async () => {
  const taken = [];
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await shareOut([1, 2, 3, 4], ['a', 'b'], async (worker, item) => {
    taken.push(worker + item);
    if (item === 1) await held;
    if (item === 4) release();
  });
  expect(taken).toEqual(['a1', 'b2', 'b3', 'b4']);
});

test('a failure is passed on, and nothing is begun after it', async () => {
  const begun = [];
  const sharing = shareOut([1, 2, 3], ['a'], async (_, item) => {
    begun.push(item);
    if (item === 2) throw new Error('Broken');
  });
  await expect(sharing).rejects.toThrow('Broken');
  await sleep(1);
  expect(begun).toEqual([1, 2]);
});
