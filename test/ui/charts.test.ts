import { expect, test } from 'vitest';
import { toCsv } from '../../src/logs/report/csv';
import { downsample, roundTicks, seriesTable, ticksThatFit } from '../../src/ui/components/charts/series';
import { fixed, metricTitle, signed } from '../../src/ui/components/format';

test('downsampling keeps the ends and the spikes, within the limit', () => {
  const points = Array.from({ length: 5000 }, (_, x) => ({ x, y: { 1234: 9, 4321: -9 }[x] ?? Math.sin(x) }));
  const kept = downsample(points, 200).map(({ x }) => x);
  expect(kept.length).toBeLessThanOrEqual(200);
  expect(kept).toEqual(expect.arrayContaining([0, 1234, 4321, 4999]));
  expect(kept).toEqual(kept.toSorted((a, b) => a - b));
});

test.each([
  [
    [0, 0.97],
    [0, 0.2, 0.4, 0.6, 0.8, 1],
  ],
  [
    [-0.007, 0.031],
    [-0.01, 0, 0.01, 0.02, 0.03, 0.04],
  ],
  [
    [0, 0],
    [0, 0.2],
  ],
])('the axis for %j is %j', (values, ticks) => {
  expect(roundTicks(values)).toEqual(ticks);
});

test('in a CSV, a name cannot become a formula and a negative number stays a number', () => {
  const series = [{ name: '=1+1', points: [{ x: 1, y: -0.5 }] }];
  expect(toCsv(seriesTable({ series, xLabel: 'Update', yLabel: 'Reward' }))).toBe(
    `series,Update,Reward\r\n"'=1+1",1,-0.5`,
  );
});

test('what rounds to zero has no sign', () => {
  expect([fixed(-0.001), signed(0.001), signed(0.25), fixed(-12345.6, 0)]).toEqual([
    '0.00',
    '0.00',
    '+0.25',
    '−12,346',
  ]);
});

test("a metric's name becomes words", () => {
  expect(['headRecall', 'f1', 'retrievedF1'].map(metricTitle)).toEqual(['Head recall', 'F1', 'Retrieved F1']);
});

test('ticks are thinned until each text has a digit of room beside it', () => {
  const turns = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12];
  // Two digits and a gap are 3 digits. On 12 turns, 36 digits fit each, and 18 every other.
  expect(ticksThatFit(turns, [0.5, 12.5], 36)).toEqual(turns);
  expect(ticksThatFit(turns, [0.5, 12.5], 18)).toEqual([1, 3, 5, 7, 9, 11]);
  expect(ticksThatFit([0, 50_000, 100_000, 150_000], [0, 150_000], 10)).toEqual([0, 100_000]);
});
