/** Cuts a series into level stretches and straight slopes, as few as its noise allows. */
import { bestFirst } from '../../core/lists';
import { mean, range, sum } from '../../core/math';
import type { Point } from './measures';

export interface Fit {
  /** Indices of the points: the first, and one past the last. */
  from: number;
  to: number;
  at(index: number): number;
  /** The variance of `at`, for noise of variance 1. */
  leverage(index: number): number;
  /** The weighted sum of squared residuals, and the degrees of freedom that are left. */
  residual: number;
  freedom: number;
}

export const SHORTEST = 3;
/** In a longer series, cuts are first tried at only this many places, and then moved to the best point nearby. */
const MOST_CUTS = 400;

export class Segmenter {
  /** Running sums of w, wx, wx², wy, wxy and wy², with w a point's share of the usual number of groups. */
  private readonly sums: Float64Array[];
  private readonly centre: number;
  /** The variance of a usual point around the trend. */
  readonly noise: number;

  constructor(private readonly points: Point[]) {
    const usual = mean(points.map(({ groups }) => groups));
    this.centre = mean(points.map(({ value }) => value));
    this.sums = range(6).map(() => new Float64Array(points.length + 1));
    points.forEach(({ value, groups }, x) => {
      const [w, y] = [groups / usual, value - this.centre];
      [1, x, x * x, y, x * y, y * y].forEach(
        (term, at) => (this.sums[at][x + 1] = this.sums[at][x] + w * term),
      );
    });
    // Differences between neighbours see no trend. The largest may be the very jump that is looked for.
    const jumps = points
      .slice(1)
      .map(
        ({ value, groups }, at) =>
          (value - points[at].value) ** 2 / (usual / groups + usual / points[at].groups),
      );
    const rest = jumps.sort((a, b) => a - b).slice(0, -1);
    this.noise = Math.max(mean(rest), 1e-6 * sum(jumps), 1e-18);
  }

  private residualOf(from: number, to: number, isSloped: boolean): number {
    const [w, x, xx, y, xy, yy] = this.sums;
    const [n, sx, sy] = [w[to] - w[from], x[to] - x[from], y[to] - y[from]];
    const level = yy[to] - yy[from] - (sy * sy) / n;
    return Math.max(
      0,
      isSloped
        ? level - (xy[to] - xy[from] - (sx * sy) / n) ** 2 / (xx[to] - xx[from] - (sx * sx) / n)
        : level,
    );
  }

  fit(from: number, to: number, isSloped: boolean): Fit {
    const [n, sx, sxx, sy, sxy] = this.sums.map((running) => running[to] - running[from]);
    const [middle, spread] = [sx / n, isSloped ? sxx - (sx * sx) / n : Infinity];
    const slope = (sxy - (sx * sy) / n) / spread;
    return {
      from,
      to,
      at: (index) => this.centre + sy / n + slope * (index - middle),
      leverage: (index) => 1 / n + (index - middle) ** 2 / spread,
      residual: this.residualOf(from, to, isSloped),
      freedom: to - from - (isSloped ? 2 : 1),
    };
  }

  /** The partition with the least residual plus penalties, by dynamic programming. */
  segments(): Fit[] {
    const { length } = this.points;
    const [perSegment, perSlope] = [2 * Math.log(length) + 6, Math.log(length) + 2];
    const costs = (from: number, to: number): number[] => [
      this.residualOf(from, to, false) / this.noise,
      this.residualOf(from, to, true) / this.noise + perSlope,
    ];
    const cost = (from: number, to: number): number =>
      to - from < SHORTEST ? Infinity : Math.min(...costs(from, to)) + perSegment;
    const stride = Math.ceil(length / MOST_CUTS);
    const places = [...range(Math.ceil(length / stride)).map((index) => index * stride), length];
    const best = [{ total: 0, previous: -1 }];
    for (let end = 1; end < places.length; end++) {
      best[end] = { total: Infinity, previous: 0 };
      for (let start = 0; start < end; start++) {
        const total = best[start].total + cost(places[start], places[end]);
        if (total < best[end].total) best[end] = { total, previous: start };
      }
    }
    const cuts: number[] = [];
    for (let end = places.length - 1; end >= 0; end = best[end].previous) cuts.unshift(places[end]);
    // A jump between two of those places gets a cut on either side of it, where one will do.
    for (let at = 1; at < cuts.length - 2; at++) {
      const [start, first, second, end] = cuts.slice(at - 1, at + 3);
      if (second - first > stride + SHORTEST) continue;
      const single = (cut: number): number => cost(start, cut) + cost(cut, end);
      const [cut] = bestFirst(
        range(second - first + 1).map((shift) => first + shift),
        (own) => -single(own),
      );
      if (single(cut) < cost(start, first) + cost(first, second) + cost(second, end)) cuts.splice(at, 2, cut);
    }
    for (let at = 1; at < cuts.length - 1; at++) {
      const around = (cut: number): number => cost(cuts[at - 1], cut) + cost(cut, cuts[at + 1]);
      for (const cut of range(2 * stride - 1).map((shift) => cuts[at] + shift - stride + 1))
        if (around(cut) < around(cuts[at])) cuts[at] = cut;
    }
    return cuts.slice(1).map((to, at) => {
      const [level, sloped] = costs(cuts[at], to);
      return this.fit(cuts[at], to, sloped < level);
    });
  }

  /** The variance of a fit's value. A stretch may be noisier than the series, as one with errors is than one with none. */
  variance(fit: Fit, index: number): number {
    return fit.leverage(index) * Math.max(this.noise, fit.residual / Math.max(1, fit.freedom));
  }
}
