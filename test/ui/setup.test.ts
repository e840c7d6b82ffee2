import { describe, expect, test } from 'vitest';
import { refusalOf } from '../../src/core/errors';
import { configure } from '../../src/training/config/edit';
import { presetConfig } from '../../src/training/presets';
import { restoredPreset } from '../../src/ui/components/settings/controls';
import { moveTo } from '../../src/ui/pages/lab/setup/environment';
import { fits } from '../../src/ui/pages/lab/play/peers';
import { defaultName } from '../../src/ui/shell/runs/names';
import { inWords } from '../../src/ui/components/settings/words';

function travel(start, ...environments) {
  let [config, wanted] = [start, presetConfig(start.preset)];
  for (const environment of environments) {
    const move = moveTo(environment, config, wanted);
    [config, wanted] = [configure(config, move.changes), move.wanted];
  }
  return config;
}

describe('a change of environment', () => {
  test.each([
    ['cod-lake', {}, ['circuits']],
    ['cod-lake', { 'sequence.tasks': 6 }, ['circuits', 'numbers']],
    ['cod-lake', { 'sequence.tasks': 1 }, ['circuits']],
    ['spader-search', {}, ['lake']],
    ['t3-numbers', {}, ['search', 'lake']],
    ['lm-t3-numbers', {}, ['circuits']],
  ])('leaves %s with %j as it was after a visit to %j', (preset, changes, visited) => {
    const config = presetConfig(preset, changes);
    expect(travel(config, ...visited)).not.toEqual(config);
    expect(travel(config, ...visited, config.environment)).toEqual(config);
  });

  test("brings back the preset's sequence where a reload has forgotten the user's", () => {
    const away = presetConfig('cod-lake', {
      environment: 'circuits',
      'sequence.tasks': 1,
      'evaluation.tasks': 0,
    });
    expect(travel(away, 'lake').sequence.tasks).toBe(4);
  });
});

test('restoring the preset keeps the seed and what a teacher hid', () => {
  const hiddenOnes = { seed: 9, 'lake.level': 'hard', 'loss.objective': 'gspo' };
  const config = presetConfig('cod-lake', { ...hiddenOnes, 'credit.estimator': 'rloo', updates: 5 });
  expect(restoredPreset(config, ['loss', 'advanced'])).toEqual(presetConfig('cod-lake', hiddenOnes));
  expect(restoredPreset(config, [])).toEqual(presetConfig('cod-lake', { seed: 9 }));
});

test("a run's name says what was changed", () => {
  const nameOf = (changes) =>
    defaultName({ config: presetConfig('cod-lake', changes) })
      .split(', ')
      .slice(-2);
  expect(nameOf({ 'credit.estimator': 'rloo', updates: 3 })).toEqual(['RLOO', 'seed 1']);
  expect(nameOf({ 'batch.groups': 4, seed: 2 })).toEqual(['Groups per update 4', 'seed 2']);
});

test('a refusal names settings by their titles', () => {
  const refusal = refusalOf(() => presetConfig('cod-lake', { updates: -1 }));
  expect(inWords(refusal, 'updates')).toMatch(/^It must be/);
  expect(inWords(refusal)).toMatch(/^“Updates” must be/);
  expect(inWords('It takes 2.5 MB. Set batch.groups to 3, as the seed is fixed.')).toBe(
    'It takes 2.5 MB. Set “Groups per update” to 3, as the seed is fixed.',
  );
});

test.each([
  ['cod-lake', 'cod-lake', true],
  ['cod-mixed', 'cod-alchemy', true],
  ['t3-numbers', 'cod-lake', false],
  ['lm-cod-lake', 'cod-lake', false],
  ['cod-lake', 'lm-cod-lake', true],
])('a policy of %s is a peer on %s: %s', (trained, played, expected) => {
  expect(fits({ config: presetConfig(trained) }, presetConfig(played))).toBe(expected);
});
