/**
 * The value along a recorded rollout, from continuations that were played on from it. Point p lies before turn p,
 * so a turn's credit is the value after it less the value before it, and neighbouring turns share a point.
 */
import { clamp, maximum, mean, minimum, range, sum } from '../../core/math';

/** Play that followed some rollout of a group up to point `from`, and was its own from there. */
export interface Continuation {
  /** The rollout that it was forked from, or that it is. */
  rollout: number;
  from: number;
  isFork: boolean;
  /** Of every turn, the followed ones included. */
  actions: string[];
  rewards: number[];
}

export interface Estimate {
  mean: number;
  low: number;
  high: number;
  samples: number;
}

/** The least and the most that a rollout is known to earn. */
export type Span = [number, number];

export interface Valued {
  /** The expected reward of the whole rollout at each point, with its 95% interval. The last point is its end. */
  values: Estimate[];
  /** Of each turn. These intervals are wider, at `CLEAR_Z`. */
  credits: Estimate[];
  /** The turn that did most to bring about the result, if its credit is clear. */
  decisive?: number;
  /** The point at which more continuations would tell most, while any would. */
  doubt?: number;
}

/** 99.5%. Every turn is tried after each round of forks, so at 95% luck would often name one. */
export const CLEAR_Z = 2.81;
const USUAL_Z = 1.96;
/** A turn that can have moved the value by less than this share of the span is not pursued. */
const LEAST_CREDIT = 0.15;
const FEWEST = 2;
export const MOST_FORKS = 96;
/** Replaying a whole rollout takes no request. If so many replays agree, its end is taken as exact. */
const AT_END = 8;

/** Rewards that are all equal show no span, so that of a win or a loss stands in. */
export function spanOf(continuations: Continuation[]): Span {
  const totals = continuations.map(({ rewards }) => sum(rewards));
  const [low, high] = [minimum(totals), maximum(totals)];
  return high - low > 1e-9 ? [low, high] : [Math.min(0, low), Math.max(1, high)];
}

/** The mean and its variance after adding `extra` samples at each end of the span, so that a few equal ones prove little. */
function smoothed(samples: number[], [low, high]: Span, extra: number): { centre: number; variance: number } {
  const count = samples.length + 2 * extra;
  const centre = (sum(samples) + extra * (low + high)) / count;
  const square = (value: number): number => (value - centre) ** 2;
  return { centre, variance: (sum(samples.map(square)) + extra * (square(low) + square(high))) / count ** 2 };
}

/** Agresti and Coull's interval, for any bounded reward. */
export function valueOf(samples: number[], span: Span, isExact = false): Estimate {
  const average = samples.length > 0 ? mean(samples) : mean(span);
  if (isExact) return { mean: average, low: average, high: average, samples: samples.length };
  const { centre, variance } = smoothed(samples, span, USUAL_Z ** 2 / 2);
  const margin = USUAL_Z * Math.sqrt(variance);
  const [low, high] = [Math.max(span[0], centre - margin), Math.min(span[1], centre + margin)];
  return {
    mean: average,
    low: Math.min(low, average),
    high: Math.max(high, average),
    samples: samples.length,
  };
}

/** Agresti and Caffo's interval for mean(after) − mean(before). */
export function creditOf(
  before: number[],
  after: number[],
  span: Span,
  z: number,
  isExact = false,
): Estimate {
  const from = smoothed(before, span, z ** 2 / 4);
  const to = isExact ? { centre: after[0], variance: 0 } : smoothed(after, span, z ** 2 / 4);
  const samples = Math.min(before.length, after.length);
  const credit = samples > 0 ? mean(after) - mean(before) : 0;
  const [centre, margin] = [to.centre - from.centre, z * Math.sqrt(from.variance + to.variance)];
  return {
    mean: credit,
    low: Math.min(credit, centre - margin),
    high: Math.max(credit, centre + margin),
    samples,
  };
}

export function clearSign({ low, high }: Estimate): number {
  return low > 0 ? 1 : high < 0 ? -1 : 0;
}

/**
 * For each point of `own`, the play that passed through it and was free from there on. That includes other rollouts of
 * the group and their forks, for as long as they gave the same replies. It leaves out `own`, whose result is known.
 */
export function samplesAlong<Play extends Continuation>(own: Continuation, group: Play[]): Play[][] {
  const points = range(own.actions.length + 1).map((): Play[] => []);
  for (const other of group) {
    if (!other.isFork && other.rollout === own.rollout) continue;
    let shared = 0;
    while (shared < own.actions.length && own.actions[shared] === other.actions[shared]) shared++;
    for (let point = other.from; point <= shared; point++) points[point].push(other);
  }
  return points;
}

/**
 * How well one step in `direction` at each turn fits all the points, as a chance. It only steers the forks, and proves
 * nothing. The likelihood is a coin's, so a single win outweighs many losses as a sign that all was not lost yet.
 */
function chancesOfStep(
  totals: number[][],
  [low, high]: Span,
  direction: number,
  isEndExact: boolean,
): number[] {
  const tallies = totals.map((samples, point) => {
    const weight = isEndExact && point === totals.length - 1 ? MOST_FORKS / samples.length : 1;
    const wins = clamp(sum(samples) - low * samples.length, 0, (high - low) * samples.length) / (high - low);
    return { wins: weight * wins, count: weight * samples.length };
  });
  const levelOf = (points: typeof tallies): { share: number; fit: number } => {
    const [wins, count] = [sum(points.map((one) => one.wins)), sum(points.map((one) => one.count))];
    const share = (wins + 0.5) / (count + 1);
    return { share, fit: wins * Math.log(share) + (count - wins) * Math.log(1 - share) };
  };
  const fits = range(totals.length - 1).map((turn) => {
    const [before, after] = [levelOf(tallies.slice(0, turn + 1)), levelOf(tallies.slice(turn + 1))];
    return direction * (after.share - before.share) > 0 ? before.fit + after.fit : levelOf(tallies).fit;
  });
  const best = maximum(fits);
  return fits.map((fit) => Math.exp(fit - best));
}

/** `tried` counts the forks that were begun at each point, finished or not. */
export function valueAlong(own: Continuation, group: Continuation[], span: Span, tried: number[]): Valued {
  const end = own.actions.length;
  const points = samplesAlong(own, group);
  // What was earned before a turn is a fact of this rollout, so its luck is credited to no later turn.
  const totalsFrom = (turn: number, plays: Continuation[]): number[] => {
    const earned = sum(own.rewards.slice(0, turn));
    return plays.map(({ rewards }) => earned + sum(rewards.slice(turn)));
  };
  const totals = points.map((plays, point) => totalsFrom(Math.max(0, point - 1), plays));
  const isEndExact = totals[end].length >= AT_END && new Set(totals[end]).size === 1;
  const creditsAt = (z: number): Estimate[] =>
    range(end).map((turn) =>
      creditOf(totalsFrom(turn, points[turn]), totals[turn + 1], span, z, isEndExact && turn === end - 1),
    );
  const values = totals.map((samples, point) => valueOf(samples, span, isEndExact && point === end));
  const credits = creditsAt(CLEAR_Z);

  const result = sum(own.rewards);
  const direction = Math.sign(result - values[0].mean) || Math.sign(result - mean(span)) || -1;
  const pushes = credits.map((credit) => direction * credit.mean);
  const strongest = pushes.indexOf(maximum(pushes));
  const isOpen = (point: number): boolean =>
    (tried[point] ?? 0) < MOST_FORKS && !(point === end && isEndExact);
  const unseen = range(end + 1).findLast(
    (point) => isOpen(point) && points[point].length < (point === end ? AT_END : FEWEST),
  );
  if (unseen !== undefined) return { values, credits, doubt: unseen };
  if (end > 0 && clearSign(credits[strongest]) === direction) return { values, credits, decisive: strongest };

  // Among the turns that may still matter, the likeliest. Of its two points, the one that narrows it more for a request.
  const usual = creditsAt(USUAL_Z);
  const chances = chancesOfStep(totals, span, direction, isEndExact);
  // A clear turn is not named while another seems stronger, so that one is settled first.
  if (credits.some((credit) => clearSign(credit) === direction)) chances[strongest] = Infinity;
  const promise = (turn: number): number => chances[turn] * (usual[turn].high - usual[turn].low);
  const [turn] = range(end)
    .filter((turn) => isOpen(turn) || isOpen(turn + 1))
    .filter(
      (turn) => (direction > 0 ? usual[turn].high : -usual[turn].low) > LEAST_CREDIT * (span[1] - span[0]),
    )
    .sort((a, b) => promise(b) - promise(a));
  if (turn === undefined) return { values, credits };
  const gain = (point: number): number =>
    smoothed(totals[point], span, CLEAR_Z ** 2 / 4).variance /
    (points[point].length + 4) /
    (end - point + 0.1);
  return { values, credits, doubt: [turn, turn + 1].filter(isOpen).sort((a, b) => gain(b) - gain(a))[0] };
}
