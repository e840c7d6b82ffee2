import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/core/errors';
import { configure, problemsOf, reconcile, SETTINGS, withChanges } from '../../src/training/config/edit';
import { readLink, writeLink } from '../../src/training/config/link';
import { presetConfig, PRESETS } from '../../src/training/presets';

const lake = presetConfig('cod-lake');

describe('settings', () => {
  test.each([
    [{ 'batch.groups': 0 }, 'batch.groups must be a whole number from 1 to 2048.'],
    [{ 'batch.groups': 2.5 }, 'batch.groups must be a whole number from 1 to 2048.'],
    [{ 'credit.gamma': 'high' }, 'credit.gamma must be a number from 0 to 1.'],
    [{ 'credit.reweight': 'maybe' }, 'credit.reweight must be true or false.'],
    [{ 'truncation.rule': 'all' }, 'truncation.rule must be one of none, t3, redundancy, random.'],
    [
      { 'batch.size': 3 },
      'There is no setting "batch.size". Try batch.groups, batch.rollouts, batch.refills.',
    ],
    [
      { environment: 'circuits' },
      'sequence.tasks must be 1, as CircuitDecoding keeps no note between tasks.',
    ],
  ])('%o is refused', (changes, message) => {
    expect(() => configure(lake, changes)).toThrow(new InputError(message));
  });

  test('each has a title and a line of help', () => {
    for (const [path, { title, help }] of SETTINGS)
      expect(title.length > 2 && help.endsWith('.'), path).toBe(true);
  });

  test('any preset can be moved to any environment', () => {
    for (const preset of PRESETS.keys()) {
      const config = presetConfig(preset);
      for (const environment of Object.keys(SETTINGS.get('environment').choices))
        expect(
          problemsOf(withChanges(config, reconcile(config, { environment }))),
          `${preset} on ${environment}`,
        ).toEqual([]);
    }
  });
});

describe('links', () => {
  const valueOf = (setting) =>
    ({
      switch: () => fc.boolean(),
      choice: () => fc.constantFrom(...Object.keys(setting.choices)),
      text: () => fc.constantFrom('', 'format=0.5, outcome=2'),
      code: () => fc.string({ unit: 'grapheme' }),
      integer: () => fc.integer(setting),
      number: () => fc.double({ min: setting.min, max: setting.max, noNaN: true }),
    })[setting.kind]();
  const change = fc.oneof(
    ...[...SETTINGS].map(([path, setting]) => fc.tuple(fc.constant(path), valueOf(setting))),
  );

  test('carry any valid config exactly', () => {
    fc.assert(
      fc.property(
        fc.constantFrom(...PRESETS.keys()),
        fc.array(change, { maxLength: 4 }),
        (preset, changes) => {
          const config = withChanges(presetConfig(preset), Object.fromEntries(changes));
          fc.pre(problemsOf(config).length === 0);
          const link = { config, hidden: ['loss', 'seed'] };
          expect(readLink(writeLink(link))).toEqual(link);
        },
      ),
    );
  });

  test.each([
    ['v=2&preset=cod-lake&future=1', /newer version/],
    ['v=one', /not a link version/],
    ['v=1&preset=cod', /no preset "cod"/],
    ['v=1&preset=cod-lake&seed=', /seed must be a whole number/],
    ['v=1&preset=cod-lake&hide=train', /no control "train"/],
    ['v=1&preset=cod-lake&player=llm', /no setting "player"/],
    ['v=1&preset=cod-lake&baseUrl=elsewhere', /no setting "baseUrl"/],
  ])('%s is refused', (query, message) => {
    expect(() => readLink(query)).toThrow(message);
  });
});
