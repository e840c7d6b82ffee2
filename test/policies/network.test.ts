import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defineFeatures } from '../../src/envs/features';
import { range } from '../../src/core/math';
import { Rng } from '../../src/core/rng';
import { RowScorer } from '../../src/policies/features/network';
import { gatherRows, RowLog } from '../../src/policies/features/rowLog';
import { Sampler } from '../../src/policies/features/sampler';

const FEATURES = defineFeatures('toy', { b: '', unknown: '', a: '' });
const network = {
  features: ['bias', 'toy.a', 'toy.b'],
  hidden: 2,
  weights: Float32Array.of(0.5, -1, 1, 2, -2, 0.25, 3, -1),
};

test('a row is scored by feature name, and a name that the network lacks has no effect', () => {
  const scorer = new RowScorer(network);
  const score = (...row) => scorer.score(Float32Array.from(row), scorer.columnsOf(FEATURES));
  expect(score(0, 9, 0)).toBe(3 * 0.5);
  expect(score(0, 9, 1)).toBe(3 * 1.5 - 1);
  expect(score(1, 0, 1)).toBe(-1.25);
});

test('the log stores each distinct row once and gives every row back', () => {
  const row = fc.array(fc.constantFrom(0, 1, -1, 0.5, 1e-3), { minLength: 4, maxLength: 4 });
  fc.assert(
    fc.property(fc.array(row, { maxLength: 600, size: 'max' }), (features) => {
      const rows = features.map((own) => Float32Array.of(1, ...own));
      const log = new RowLog(5);
      const numbers = rows.map((own) => log.find(own, Int32Array.from(range(5))));
      expect(log.count).toBe(new Set(rows.map(String)).size);
      expect([...gatherRows(log.rows(), numbers, 5)]).toEqual(rows.flatMap((own) => [...own]));
    }),
    { numRuns: 30 },
  );
});

test('the policy samples from the softmax of the scores, and records the log-probability', () => {
  const policy = new Sampler(network, true);
  const rng = new Rng(1);
  const describe = (a, row) => void (row[FEATURES.at.a] = a);
  const menu = { question: '', features: FEATURES, candidates: [0, 1], describe, label: String };
  const chosen = range(4000).map(() => policy.choose(menu, rng));
  // The scores are 1.5 and 3.5.
  const likelier = 1 / (1 + Math.exp(-2));
  expect(Math.abs(chosen.filter(Boolean).length / 4000 - likelier)).toBeLessThan(0.02);
  expect(policy.recorded().logProb[chosen.indexOf(1)]).toBeCloseTo(Math.log(likelier), 6);
});
