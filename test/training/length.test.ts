import { expect, test } from 'vitest';
import { configure } from '../../src/training/config/edit';
import { withLength } from '../../src/training/length';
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
