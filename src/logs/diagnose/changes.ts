/** The steps at which a measure changes. A trend in a harmless direction is learning, and is no change. */
import { bestFirst } from '../../core/lists';
import { mean, sum } from '../../core/math';
import { sampleVariance } from '../../core/statistics';
import type { Point, Series } from './measures';
import { Segmenter, SHORTEST, type Fit } from './segments';

export interface Change {
  measure: string;
  /** The first step with the new value. */
  step: number;
  before: number;
  after: number;
  /** Of a gradual change: the step by which it had got there. */
  until?: number;
  /** In standard deviations of one rollout. */
  size: number;
  /** It goes the way that harms training. */
  isBad: boolean;
  /** The steps that `before` and `after` are of. */
  windows: [[number, number], [number, number]];
}

/** In standard errors. Many places and measures are tried, so both are far above the usual 2. */
const SURE = { harmful: 4, other: 5 };
const LEAST_SIZE = 0.22;
const LEVEL_WINDOW = 20;
const TREND_WINDOW = 40;

/** Length harms training in neither direction, until it is multiplied or divided by this at once. */
const RUNAWAY = 2.5;
const runsAway = (measure: string, before: number, after: number): boolean =>
  measure === 'length' && (after > RUNAWAY * before || before > RUNAWAY * after);

/** Means that were taken around a centre come back with its rounding error. */
const cleaned = (value: number, spread: number): number => (Math.abs(value) < 1e-9 * spread ? 0 : value);

function changeBetween(
  measure: string,
  [earlier, later]: Point[][],
  levels: number[],
  { spread }: Series,
  harmful: number,
): Change {
  const [before, after] = levels.map((level) => cleaned(level, spread));
  return {
    ...{ measure, before, after },
    step: later[0].step,
    size: Math.abs(after - before) / spread,
    isBad: harmful * (after - before) > 0 || (runsAway(measure, before, after) && after > before),
    windows: [earlier, later].map((own) => [own[0].step, own.at(-1)!.step]) as Change['windows'],
  };
}

/** The mean of two sets of steps, and their distance in standard errors. The noise is that of steps or of groups, whichever is more. */
function contrast(sides: Point[][]): { levels: number[]; z: number } {
  const groupsIn = (points: Point[]): number => sum(points.map(({ groups }) => groups));
  const levels = sides.map((own) => sum(own.map(({ value, groups }) => value * groups)) / groupsIn(own));
  const [earlier, later] = sides;
  const ofSteps =
    sampleVariance(earlier.map(({ value }) => value)) * mean(earlier.map(({ groups }) => groups));
  const [was, is] = sides.map((own) => mean(own.map(({ variance = 0 }) => variance)));
  // Few steps say little of their own noise, unless their groups do.
  const noise = Math.max(was, ofSteps * (was > 0 ? 1 : (1 + 4 / earlier.length) ** 2));
  const error = Math.sqrt(noise / groupsIn(earlier) + Math.max(noise, is) / groupsIn(later));
  return { levels, z: Math.abs(levels[1] - levels[0]) / error || 0 };
}

/** What another measure does between a change's two windows, if it clearly moves. */
export function changeAlongside(
  { windows }: Change,
  measure: string,
  series: Series,
  harmful: number,
): Change | undefined {
  const sides = windows.map(([from, to]) => series.points.filter(({ step }) => step >= from && step <= to));
  if (sides.some(({ length }) => length === 0)) return undefined;
  const { levels, z } = contrast(sides);
  const change = changeBetween(measure, sides, levels, series, harmful);
  return z > 2.5 && change.size >= 0.5 ? change : undefined;
}

/** A run is often stopped within a step or two of breaking, which is too few for a stretch of their own. */
function changeAtEnd(measure: string, series: Series, harmful: number): Change | undefined {
  const { points } = series;
  const [last] = bestFirst(
    [1, 2, SHORTEST].flatMap((count) => {
      const sides = [points.slice(-count - LEVEL_WINDOW, -count), points.slice(-count)];
      const isKnown = sides[0].length >= (sides[0].some(({ variance }) => variance) ? 2 : 4);
      return isKnown ? { sides, ...contrast(sides) } : [];
    }),
    // The cut that leaves the least squared error.
    ({ sides: [earlier, later], levels }) =>
      (levels[1] - levels[0]) ** 2 / (1 / earlier.length + 1 / later.length),
  );
  if (!last || (last.sides[1].length === SHORTEST && points.length >= 2 * SHORTEST)) return undefined;
  const change = changeBetween(measure, last.sides, last.levels, series, harmful);
  const { before, after, isBad, size } = change;
  const isLarge =
    measure === 'length'
      ? runsAway(measure, before, after)
      : size >= 0.5 && (harmful <= 0 || after - before >= 0.3);
  const needed = isBad ? SURE.harmful : harmful === 0 && measure !== 'flat' ? 2 * SURE.other : Infinity;
  return isLarge && last.z > needed ? change : undefined;
}

/** `harmful` is −1 if a fall harms training and +1 if a rise does. Such a change counts even when it is slow. */
export function changesIn(measure: string, series: Series, harmful = 0): Change[] {
  if (series.spread === 0) return [];
  const last = changeAtEnd(measure, series, harmful);
  if (!last) return changesWithin(measure, series, harmful);
  const points = series.points.filter(({ step }) => step < last.step);
  return [...changesWithin(measure, { ...series, points }, harmful), last];
}

function changesWithin(measure: string, series: Series, harmful: number): Change[] {
  const { points, spread } = series;
  if (points.length < 2 * SHORTEST || spread === 0) return [];
  const segmenter = new Segmenter(points);
  const segments = segmenter.segments();
  // A share that leaves 0 has hardly any spread, so it needs a few points' change too.
  const matters = (difference: number): boolean =>
    Math.abs(difference) >= Math.max(LEAST_SIZE * spread, harmful > 0 ? 0.03 : 0);
  const gap = (left: Fit, right: Fit, index: number): { difference: number; isSure: boolean } => {
    const difference = right.at(index) - left.at(index);
    // A short series says little of its own noise, so it must be clearer.
    const needed =
      (harmful * difference > 0 ? SURE.harmful : SURE.other) *
      (1 + 4 / points.length) *
      Math.sqrt(segmenter.variance(left, index) + segmenter.variance(right, index));
    return { difference, isSure: Math.abs(difference) > needed && matters(difference) };
  };
  const changeOf = (left: Fit, right: Fit, start: number): Change =>
    changeBetween(
      measure,
      [left, right].map(({ from, to }) => points.slice(from, to)),
      [left.at(start), right.at(start)],
      series,
      harmful,
    );

  const abrupt = (earlier: Fit, { from: cut, to }: Fit): Change | undefined => {
    const around = (reach: number, isSloped: boolean): [Fit, Fit] => [
      segmenter.fit(Math.max(earlier.from, cut - reach), cut, isSloped),
      segmenter.fit(cut, Math.min(to, cut + reach), isSloped),
    ];
    const [level, jump] = [
      gap(...around(LEVEL_WINDOW, false), cut),
      gap(...around(TREND_WINDOW, true), cut - 0.5),
    ];
    const isJump = jump.isSure && jump.difference / level.difference > 0.6;
    const isSure = level.isSure || gap(...around(Infinity, false), cut).isSure;
    const change = changeOf(...around(LEVEL_WINDOW, false), cut);
    return isSure && matters(level.difference) && (isJump || change.isBad) ? change : undefined;
  };
  const gradual = (slope: Fit): Change | undefined => {
    const { from, to } = slope;
    const third = Math.max(SHORTEST, Math.floor((to - from) / 3));
    const [start, end] = [segmenter.fit(from, from + third, false), segmenter.fit(to - third, to, false)];
    const { difference, isSure } = gap(start, end, from);
    return isSure && harmful * difference > 0
      ? { ...changeOf(start, end, from), step: points[from].step, until: points[to - 1].step }
      : undefined;
  };
  return segments.flatMap(
    (segment, at) => (at > 0 && abrupt(segments[at - 1], segment)) || gradual(segment) || [],
  );
}
