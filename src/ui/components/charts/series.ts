import { maximum, minimum, range } from '../../../core/math';
import type { Cell } from '../../../logs/report/csv';
import { createContext, type ReactNode } from 'react';

export interface Point {
  x: number;
  /** Null leaves a gap. */
  y: number | null;
  /** The edges of a band around the line. */
  low?: number;
  high?: number;
}

export interface Series {
  name: string;
  colour: string;
  /** In order of x. */
  points: Point[];
  /** Bars stack. The default is a line. */
  kind?: 'line' | 'bar' | 'dots';
  dashed?: boolean;
  /** Drawn against the right axis. */
  right?: boolean;
}

export interface PlotProps {
  series: Series[];
  xLabel: string;
  /** A control that takes the place of that label on screen. */
  xPicker?: ReactNode;
  /** Makes x count these levels, from 0. Intervals are then error bars, since nothing lies between levels. */
  xNames?: string[];
  yLabel: string;
  rightLabel?: string;
  /** The right axis is logarithmic, and covers at least these. */
  rightLogTicks?: number[];
  /** Each axis covers at least these values. */
  xDomain?: number[];
  yDomain?: number[];
  /** Vertical lines, and shaded stretches of x. */
  marks?: { x: number; label: string }[];
  shades?: { from: number; to: number; label: string }[];
  /** A click on a bar. */
  onPick?(series: string, x: number): void;
  /** A drag across the plot, or with equal ends a click. */
  onRange?(from: number, to: number): void;
}

/** Keeps the ends, and of each stretch between them its lowest and highest point, so that spikes survive. */
export function downsample(points: Point[], limit: number): Point[] {
  if (points.length <= limit) return points;
  const inner = points.slice(1, -1);
  const size = Math.ceil((2 * inner.length) / (limit - 3));
  const kept = [points[0]];
  for (let start = 0; start < inner.length; start += size) {
    const stretch = inner.slice(start, start + size);
    const byHeight = stretch.filter(({ y }) => y !== null).sort((a, b) => a.y! - b.y!);
    const extremes = byHeight.length > 0 ? [byHeight[0], byHeight.at(-1)] : [stretch[0]];
    kept.push(...stretch.filter((point) => extremes.includes(point)));
  }
  return [...kept, points[points.length - 1]];
}

/** Each bar gets its `low` and `high`: on top of the bars before it, or below them if it is negative. */
export function stacked(series: Series[]): Series[] {
  const ends = new Map<string, number>();
  const stack = ({ x, y }: Point): Point => {
    const pile = `${x} ${y! < 0}`;
    const low = ends.get(pile) ?? 0;
    ends.set(pile, low + (y || 0));
    return { x, y, low, high: ends.get(pile) };
  };
  return series.map((one) => (one.kind === 'bar' ? { ...one, points: one.points.map(stack) } : one));
}

/** About five round values that enclose all of these. */
export function roundTicks(values: number[], wholeOnly = false): number[] {
  if (values.length === 0) return [0, 1];
  const [low, high] = [minimum(values), maximum(values)];
  const rough = Math.max((high - low || Math.abs(high) || 1) / 5, wholeOnly ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step =
    power * (wholeOnly ? [1, 2, 5, 10] : [1, 2, 2.5, 5, 10]).find((factor) => factor * power >= rough)!;
  const first = Math.floor(low / step);
  const count = Math.max(1, Math.ceil(high / step) - first);
  return range(count + 1).map((index) => Number(((first + index) * step).toPrecision(12)));
}

/** Every point, one a row. */
export function seriesTable({ series, xLabel, xNames, yLabel }: PlotProps): Cell[][] {
  const banded = series.some(({ points }) => points.some(({ low }) => low !== undefined));
  const rows = series.flatMap(({ name, points }) =>
    points.map(({ x, y, low, high }) => [name, xNames?.[x] ?? x, y, low, high]),
  );
  return [['series', xLabel, yLabel, 'low', 'high'], ...rows].map((row) => (banded ? row : row.slice(0, 3)));
}

export const anyPoints = (series: GivenSeries[]): boolean => series.some(({ points }) => points.length > 0);

export const FORMATS = ['svg', 'png', 'csv'] as const;
export type ChartFormat = (typeof FORMATS)[number];

/** Without a colour it gets the one for its place. */
export type GivenSeries = Omit<Series, 'colour'> & { colour?: string };

export interface ChartProps extends Omit<PlotProps, 'series'> {
  title: string;
  series: GivenSeries[];
  /** Shown while there are no points. */
  empty?: string;
  caption?: ReactNode;
  /** The caption goes beside the title, which leaves the height to the plot. */
  hasCaptionBeside?: boolean;
  /** The least height of the plot, in rem. It grows to fill its card. */
  height?: number;
  className?: string;
  flex?: string;
  /** Controls beside the title. */
  controls?: ReactNode;
}

/** Says where the data of the charts within come from, for the captions of their exports. */
export const FigureSource = createContext((): string => '');

/** A t interval over few seeds reaches far past 0 and 1, where a share cannot be. Curves that leave that range are no shares. */
export function asShares(series: GivenSeries[]): GivenSeries[] {
  if (series.some(({ points }) => points.some(({ y }) => y! < 0 || y! > 1))) return series;
  const cut = (point: Point): Point =>
    point.low === undefined
      ? point
      : { ...point, low: Math.max(0, point.low), high: Math.min(1, point.high!) };
  return series.map((one) => ({ ...one, points: one.points.map(cut) }));
}

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
export const tickText = (value: number): string => compact.format(value).replace('-', '−');

/** The ticks whose texts stand apart on an axis that is `digits` long, from the first on. */
export function ticksThatFit(ticks: number[], [low, high]: number[], digits: number): number[] {
  const gap = ((maximum(ticks.map((tick) => tickText(tick).length)) + 1) * (high - low)) / digits;
  const kept = ticks.slice(0, 1);
  for (const tick of ticks.slice(1)) if (tick - kept[kept.length - 1] >= gap) kept.push(tick);
  return kept;
}
