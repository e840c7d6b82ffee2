import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BLOCK, FIGURE, filled } from '../../scripts/experiments/pages';
import { PAGES } from '../../scripts/manual/pages';
import { mean } from '../../src/core/math';
import { EXPERIMENTS } from '../../src/experiments/papers';
import { mapValues } from '../../src/core/lists';
import { decisionsTo, matchingChance, matchingLimit } from '../../src/experiments/papers/followed';
import { memoryMemo } from '../../src/experiments/papers/memory';
import { outcomeOf } from '../../src/experiments/papers/tuning';
import { T3_DIAL } from '../../src/experiments/results/dials';
import { tunedSettings } from '../../src/experiments/results/gains';
import { formatSeries, SEEDS, stored } from '../../src/experiments/results/results';
import results from '../../src/experiments/results/results.data.json';
import { judge } from '../../src/experiments/results/claim';
import { startBackend } from '../../src/training/backend';

describe('the results file', () => {
  test('holds every arm of every experiment, on every seed', () => {
    const armsOf = (all) =>
      Object.fromEntries(Object.keys(all).map((name) => [name, Object.keys(all[name])]));
    expect(armsOf(results)).toEqual(armsOf(EXPERIMENTS));
    const series = Object.values(results).flatMap(Object.values).flatMap(Object.values);
    expect(new Set(series.map(({ length }) => length))).toEqual(new Set([SEEDS.length]));
  });

  // Arms share their runs, as they do in the script.
  const memo = memoryMemo();

  test.each([
    ['lake', 'CoD'],
    ['lake', 'Base policy'],
    ['lake', 'Per task'],
    ['lm-notes', 'Base model'],
    ['lm-notes', 'Base model at temperature 0.1'],
    ['cuts-numbers', 'A limit of 2 turns'],
    ['race-probe-locks', 'True credit (oracle)'],
  ])('is exactly what today’s code measures on the first seed of %s: %s', async (experiment, arm) => {
    await startBackend('wasm');
    const figures = await EXPERIMENTS[experiment][arm](SEEDS[0], memo);
    expect(mapValues(figures, stored)).toEqual(mapValues(results[experiment][arm], ([first]) => first));
  });

  test('is exactly what training the language model with T3 gives, at the settings that tuning chose', async () => {
    await startBackend('wasm');
    const chosen = tunedSettings(results, T3_DIAL.levels.at(-1), 'T3');
    const changes = { ...chosen, 'evaluation.rollouts': 500 };
    const { after, updates } = await outcomeOf(memo, { preset: 'lm-t3-traps', changes }, SEEDS[0]);
    const { Reward, Updates } = results['lm-traps'].T3;
    expect([stored(after.reward), updates]).toEqual([Reward[0], Updates[0]]);
  });

  test('shows on every seed that the lake’s note is learned, and nothing that cannot be seen', () => {
    const { CoD, 'Base policy': base, 'Per task': perTask } = results.lake;
    expect(Math.max(...base['Task 4'])).toBeLessThanOrEqual(0.35);
    expect(Math.min(...CoD['Task 4'])).toBeGreaterThanOrEqual(0.9);
    expect(Math.min(...CoD['Task 1'])).toBeGreaterThan(0.45);
    // About 0.62 is the best possible without the mapping.
    expect(Math.max(...CoD['Task 1'])).toBeLessThan(0.68);
    expect(Math.abs(mean(perTask['Task 4']) - mean(perTask['Task 1']))).toBeLessThan(0.1);
  });
});

describe('the README and the docs', () => {
  test.each(PAGES)(
    '%s agrees with the results file and the settings (else: npm run experiments:docs)',
    async (path) => {
      const page = readFileSync(path, 'utf8');
      expect(page).toBe(await filled(page, results));
    },
  );

  const unmarked = (path: string): string =>
    readFileSync(path, 'utf8').replace(BLOCK, '').replace(FIGURE, '');

  test('quote no result that is not marked as coming from it', () => {
    expect(unmarked('README.md').match(/\b[01]\.\d\d\b/g)).toBeNull();
    const pages = PAGES.filter((path) => readFileSync(path, 'utf8').search(BLOCK) >= 0);
    expect(pages).toContain('docs/results.md');
    expect(pages.filter((path) => /\d ± \d/.test(unmarked(path)))).toEqual([]);
  });

  test('are rewritten where a figure or a table differs', async () => {
    const own = { walk: { Fast: { Reward: [0.1, 0.2, 0.3] } } };
    const page = 'It earns 0.99<!-- walk: Fast: Reward -->.\n\n<!-- table walk -->\nstale\n<!-- end -->\n';
    const rewritten = await filled(page, own);
    expect(rewritten).toContain('It earns 0.20<!--');
    // 4.303 × 0.1 / √3
    expect(rewritten).toContain('| Fast | 0.20 ± 0.25 |');
    expect(rewritten).not.toContain('stale');
    await expect(filled('1<!-- walk: Slow: Reward -->', own)).rejects.toThrow('no "Reward" for "Slow"');
  });

  test('set one measure of several experiments side by side', async () => {
    const own = {
      walk: { Fast: { Reward: [0.1, 0.1] }, Idle: { Turns: [1, 1] } },
      swim: { Slow: { Reward: [0.5, 0.5] } },
    };
    const page = await filled('<!-- across Reward: walk swim -->\n<!-- end -->', own);
    expect(page.replace(/ +/g, ' ')).toContain('| Fast | 0.10 ± 0.00 | |\n| Slow | | 0.50 ± 0.00 |');
    await expect(filled('<!-- across F1: walk -->\n<!-- end -->', own)).rejects.toThrow('no "F1" in "walk"');
  });
});

describe('a verdict', () => {
  test.each([
    [[0.1, 0.11, 0.12], 'Holds'],
    [[-0.1, -0.11, -0.12], 'Reversed'],
    [[0.004, 0.005, 0.006], 'Does not hold'],
    [[-0.01, 0, 0.01], 'Does not hold'],
    [[-0.1, 0.1, 0.3], 'Unclear'],
    [[0.1, null, 0.1], 'Unclear'],
  ])('on gains of %j in reward, a claim of more "%s"', (gains, standing) => {
    const walk = { Ours: { Reward: gains }, Plain: { Reward: [0, 0, 0] } };
    const trial = { setting: '', experiment: 'walk', measure: 'Reward', method: 'Ours', controls: ['Plain'] };
    expect(judge({ walk }, { expects: 'higher' }, trial).standing).toBe(standing);
  });

  const measure = 'Tokens to target (k)';
  const race = { Ours: [10, 11, 12], Slow: [20, 21, 22], Quick: [10.2, 11.2, 12.2], Lucky: [1, null, null] };
  const own = {
    race: Object.fromEntries(Object.entries(race).map(([arm, all]) => [arm, { [measure]: all }])),
  };
  const against = (expects, ...controls: string[]) =>
    judge(own, { expects }, { setting: '', experiment: 'race', measure, method: 'Ours', controls });

  test('is against the strongest control, and a saving under a tenth does not count', () => {
    expect(against('lower', 'Lucky', 'Slow')).toMatchObject({
      control: 'Slow',
      verdict: 'lower',
      standing: 'Holds',
    });
    expect(against('lower', 'Slow', 'Quick')).toMatchObject({ control: 'Quick', standing: 'Does not hold' });
  });

  test('on a claim of no gain holds where there is none', () => {
    expect(against('no higher', 'Quick').standing).toBe('Holds');
  });

  test('says how many seeds reached a target', () => {
    expect([race.Lucky, [null, null]].map((series) => formatSeries(series, measure))).toEqual([
      '1.0 (1 of 3)',
      'never',
    ]);
  });
});

describe("T3's controls are matched", () => {
  // Ten rollouts, all of which end on the fifth turn of five.
  const endings = [0, 0, 0, 0, 10];

  test('by the chance that cuts the same share', () => {
    // Three turns may be cut, and 1 − 0.5³ = 0.875.
    expect(matchingChance(endings, 0.875, 5)).toBe(0.5);
  });

  test('by the limit that gives the nearest length', () => {
    expect([4.9, 3.2, 1].map((turns) => matchingLimit(endings, turns, 5))).toEqual([5, 3, 2]);
  });

  test('and raced to a target between checks', () => {
    const checks = [0, 0.5, 0.9].map((reward, at) => ({ reward, decisions: 100 * at }));
    expect(decisionsTo({ checks }, 0.8)).toBeCloseTo(175);
    expect(decisionsTo({ checks }, 0.95)).toBeNull();
  });
});
