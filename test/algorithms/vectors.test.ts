import { beforeAll, expect, test } from 'vitest';
import { startBackend } from '../../src/training/backend';
import { estimatorGaps, lossGaps } from './vectors';

beforeAll(() => startBackend('wasm'));

test.each([
  ['estimators', estimatorGaps, 10],
  ['losses', lossGaps, 4],
])('the %s give what verl and verl-agent give', async (_, measure, count) => {
  const gaps = Object.entries(await measure());
  expect(gaps).toHaveLength(count);
  expect(gaps.filter(([, gap]) => !(gap < 2e-5))).toEqual([]);
});
