import { expect, test } from 'vitest';
import { cutNumbers, expectsGain } from '../../src/experiments/beliefs/forecast';
import { measureCuts } from '../../src/experiments/beliefs/probe';
import { startBackend } from '../../src/training/backend';
import { presetConfig } from '../../src/training/presets';

const played = (tokens: number[], solved: boolean, cutAfter?: number) => ({
  episode: { turns: tokens.map((count) => ({ tokens: count })), solved } as never,
  cutAfter,
});

test('the two numbers, by hand', () => {
  // 3 + 4 and 5 tokens come after a cut, of 10 + 6 + 4.
  expect(cutNumbers([played([1, 2, 3, 4], false, 1), played([1, 5], true, 0), played([2, 2], true)])).toEqual(
    {
      rollouts: 3,
      cut: 2,
      winsAfterCut: 0.5,
      tokensAfterCut: 0.6,
    },
  );
  expect(cutNumbers([played([2], true)])).toMatchObject({ cut: 0, winsAfterCut: 0, tokensAfterCut: 0 });
});

test.each([
  [0.1, 0.8, true],
  [0.6, 0.8, false],
  [0.1, 0.2, false],
])('with wins of %d and a tail of %d, a gain is expected: %s', (winsAfterCut, tokensAfterCut, expected) => {
  expect(expectsGain({ winsAfterCut, tokensAfterCut })).toBe(expected);
});

test('a base that never lets go loses once it is stuck, and one that lets go at once wins', async () => {
  await startBackend('wasm');
  const of = (base: string) =>
    measureCuts({ config: presetConfig('lm-t3-traps', { 'policy.base': base }) }, undefined, 60);
  const [holds, letsGo] = [await of('traps'), await of('traps-100')];
  // Past the first 8 parts its teacher passes one with chance 5/6, so 1 − mean((5/6)¹…(5/6)¹⁶) = 70% get stuck.
  expect(Math.abs(holds.cut / 60 - 0.7)).toBeLessThan(0.15);
  expect(holds.winsAfterCut).toBeLessThan(0.2);
  expect(letsGo.winsAfterCut).toBeGreaterThan(0.85);
});
