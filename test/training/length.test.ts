import { expect, test } from 'vitest';
import { range } from '../../src/core/math';
import { configure } from '../../src/training/config/edit';
import { endsTenth, isOver, shareDone, withLength } from '../../src/training/length';
import { presetConfig } from '../../src/training/presets';

// The preset's queries are free for 15 of its 60 updates.
test.each([
  ['spader-search', 60, 120, 15 / 120],
  ['spader-search', 20, 20, 15 / 20],
  ['spader-search', 10, 10, 1],
  ['spader-search', 10, 120, 0.25],
  ['spader-search', 60, 60, 0.25],
  ['cod-lake', 60, 120, 0.25],
])('%s at update %i goes on to %i with a warm-up of %f', (preset, update, updates, costWarmup) => {
  const config = presetConfig(preset);
  const run = { config, checkpoint: { update, decisions: 100 * update }, samples: [] };
  expect(withLength(run, { updates, maxTokens: 0 }).config).toEqual(
    configure(config, { updates, 'rewards.costWarmup': costWarmup }),
  );
});

test.each([
  [0, 5, 9999, 0.5, false],
  [0, 10, 0, 1, true],
  [1000, 2, 750, 0.75, false],
  [1000, 8, 100, 0.8, false],
  [1000, 2, 1000, 1, true],
  [1000, 2, 1200, 1, true],
])(
  'of 10 updates and %i tokens, %i updates and %i tokens are a share of %f',
  (maxTokens, update, decisions, share, ends) => {
    const length = { updates: 10, maxTokens };
    const spent = { update, decisions };
    expect([shareDone(length, spent), isOver(length, spent)]).toEqual([share, ends]);
  },
);

test.each([
  { updates: 30, maxTokens: 0 },
  { updates: 1000, maxTokens: 3000 },
])('the first update and each tenth of %j keep a sample', (length) => {
  const kept = range(30).filter((update) => endsTenth(length, { update, decisions: 100 * update }));
  expect(kept.map((before) => before + 1)).toEqual([1, 3, 6, 9, 12, 15, 18, 21, 24, 27, 30]);
});
