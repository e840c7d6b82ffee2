/** The steps at which a measure changes. A trend in a harmless direction is learning, and is no change. */
import type { Series } from './measures';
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

/** `harmful` is −1 if a fall harms training and +1 if a rise does. Such a change counts even when it is slow. */
export function changesIn(measure: string, { points, spread }: Series, harmful = 0): Change[] {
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
  const changeOf = (left: Fit, right: Fit, start: number): Change => ({
    measure,
    step: points[start].step,
    before: left.at(start),
    after: right.at(start),
    size: Math.abs(right.at(start) - left.at(start)) / spread,
    isBad: harmful * (right.at(start) - left.at(start)) > 0,
    windows: [left, right].map(({ from, to }) => [
      points[from].step,
      points[to - 1].step,
    ]) as Change['windows'],
  });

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
    return isSure && matters(level.difference) && (isJump || harmful * level.difference > 0)
      ? changeOf(...around(LEVEL_WINDOW, false), cut)
      : undefined;
  };
  const gradual = (slope: Fit): Change | undefined => {
    const { from, to } = slope;
    const third = Math.max(SHORTEST, Math.floor((to - from) / 3));
    const [start, end] = [segmenter.fit(from, from + third, false), segmenter.fit(to - third, to, false)];
    const { difference, isSure } = gap(start, end, from);
    return isSure && harmful * difference > 0
      ? { ...changeOf(start, end, from), until: points[to - 1].step }
      : undefined;
  };
  return segments.flatMap(
    (segment, at) => (at > 0 && abrupt(segments[at - 1], segment)) || gradual(segment) || [],
  );
}
