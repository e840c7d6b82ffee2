/** The expected counts come from a separate program, in Python, that read the raw files. */
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { knowsTokens } from '../../src/logs/cuts/words';
import { startBackend } from '../../src/training/backend';
import { countsOf, cutsOf, ruleOf } from './cutting';
import { openPath } from './logFiles';

beforeAll(() => startBackend('wasm'));

const callsTools = { stall: (turns) => turns.map(({ tools }) => tools.length > 0) };
const LOGS = {
  airline: ['tau-bench/gpt-4o-airline-a.json', callsTools],
  telecom: ['tau2-bench/telecom-gpt-4o-1trial.json', callsTools],
  wordle: [
    'verifiers/wordle-gpt-4.1-mini.results.jsonl',
    { stall: (turns) => turns.map(({ action }) => action.length > 600), win: 'check_answer_reward_func=1' },
  ],
};

// Counts are [cut, wins lost, turns saved], then tokens saved where the log counts them. The last is random cuts' wins lost.
test.each([
  ['airline', 'redundancy', 1, [4, 0, 16], 18, [2, 0, 16], 0.5296],
  ['airline', 'own', 3, [9, 2, 78], 7, [10, 2, 85], 2.7479],
  ['airline', 'own', 6, [3, 1, 34], 13, [5, 1, 37], 1.1453],
  ['telecom', 'own', 2, [6, 3, 50, 4112], 3, [6, 3, 50, 4112], 2.8358],
  ['telecom', 'own', 4, [1, 1, 5, 277], 12, [3, 0, 6, 326], 0.3063],
  ['wordle', 'own', 1, [11, 8, 26], 4, [13, 9, 26], 5.6531],
  ['wordle', 'own', 2, [7, 5, 12], 5, [10, 6, 13], 2.7355],
])('%s: %s with a window of %i', async (name, signal, window, counts, turnLimit, limited, random) => {
  const [path, options] = LOGS[name];
  const report = await cutsOf(
    await openPath(join(process.env.SAMPLES ?? 'samples', 'traces', path)),
    options,
  );
  const [rule, known] = [ruleOf(report, signal, window), knowsTokens(report.totals) ? 4 : 3];
  expect(countsOf(rule).slice(0, known)).toEqual(counts);
  expect([rule.limit.turnLimit, countsOf(rule.limit).slice(0, known)]).toEqual([turnLimit, limited]);
  expect(rule.random.winsLost).toBeCloseTo(random, 3);
});
