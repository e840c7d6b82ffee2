/**
 * The series, as plain paths on recharts' scales. Its own lines and bars cost several times as much to redraw, which
 * would hold up the page during training. These keep their class names.
 */
import type { ReactNode } from 'react';
import { DefaultZIndexes, useActiveTooltipLabel, useXAxisScale, useYAxisScale, ZIndexLayer } from 'recharts';
import type { PlotProps, Point, Series } from './series';

const WIDEST_BAR = 48;

interface Props extends Pick<PlotProps, 'onPick'> {
  series: Series;
  /** Intervals are error bars, and not a band. */
  hasLevels: boolean;
  zoom: number;
}

export function Marks({ series, hasLevels, zoom, onPick }: Props): ReactNode {
  const { name, colour, kind, dashed, right, points } = series;
  const [xScale, yScale] = [useXAxisScale(), useYAxisScale(right ? 'right' : 0)];
  const pointed = useActiveTooltipLabel();
  if (!xScale || !yScale) return null;
  const at = (x: number, y: number): string => `${xScale(x)!.toFixed(2)},${yScale(y)!.toFixed(2)}`;
  const isKnown = (point?: Point): boolean => Number.isFinite(point?.y);
  const known = points.filter(isKnown);
  const spans = known.filter(({ low, high }) => Number.isFinite(low) && Number.isFinite(high));

  if (kind === 'bar') {
    const half = Math.min(WIDEST_BAR, 0.8 * (xScale(1)! - xScale(0)!)) / 2;
    const bars = spans.filter(({ y }) => y !== 0);
    return (
      <ZIndexLayer zIndex={DefaultZIndexes.bar}>
        <g className="recharts-bar recharts-bar-rectangle" fill={colour} cursor={onPick && 'pointer'}>
          {bars.map(({ x, low, high }) => (
            <path
              key={x}
              name={name}
              d={`M${at(x, low!)}h${-half}V${yScale(high!)}h${2 * half}V${yScale(low!)}Z`}
              onClick={() => onPick?.(name, x)}
            />
          ))}
        </g>
      </ZIndexLayer>
    );
  }

  const hasGaps = known.length < points.length;
  // A point with no neighbour would be invisible as a line.
  const dotted = kind === 'dots' || hasGaps || (points.length < 10 && !dashed);
  const line = points.map((point, index) =>
    isKnown(point) ? (isKnown(points[index - 1]) ? 'L' : 'M') + at(point.x, point.y!) : '',
  );
  const [lows, highs] = [spans.map(({ x, low }) => at(x, low!)), spans.map(({ x, high }) => at(x, high!))];
  /** A stroke of no length with a round end is a dot. */
  const dots = (some: Point[], radius: number): ReactNode => (
    <path
      d={some.map(({ x, y }) => `M${at(x, y!)}h0.01`).join('')}
      strokeWidth={2 * radius}
      strokeLinecap="round"
    />
  );
  const active = known.filter(({ x }) => x === pointed);
  return (
    <>
      {spans.length > 0 && (
        <ZIndexLayer zIndex={DefaultZIndexes.area}>
          {hasLevels ? (
            <path
              d={lows.map((low, index) => `M${low}L${highs[index]}`).join('')}
              stroke={colour}
              strokeWidth={1.5 * zoom}
            />
          ) : (
            <polygon
              className="recharts-area-area"
              points={[...lows, ...highs.toReversed()].join(' ')}
              fill={colour}
              fillOpacity={0.16}
            />
          )}
        </ZIndexLayer>
      )}
      {known.length > 0 && (
        <ZIndexLayer zIndex={DefaultZIndexes.line}>
          <g className="recharts-line" stroke={colour} fill="none">
            {kind !== 'dots' && (
              <path
                className="recharts-line-curve"
                name={name}
                d={line.join('')}
                strokeWidth={(dashed ? 1.25 : 1.75) * zoom ** 2}
                strokeDasharray={dashed ? '4 3' : undefined}
              />
            )}
            {dotted && dots(known, (hasGaps ? 1.25 : 2.5) * zoom)}
            {active.length > 0 && dots(active, 3.5)}
          </g>
        </ZIndexLayer>
      )}
    </>
  );
}
