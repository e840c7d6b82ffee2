import { memo, useState, type ReactNode } from 'react';
import {
  Area,
  Bar,
  CartesianGrid,
  ComposedChart,
  Line,
  ReferenceArea,
  ReferenceLine,
  Tooltip,
  XAxis,
  YAxis,
} from 'recharts';
import { maximum } from '../../../core/math';
import { usePreferences } from '../../shell/preferences';
import { useStaggered } from '../useStaggered';
import { Readout } from './Readout';
import { anyPoints, downsample, roundTicks, type PlotProps, type Series } from './series';

const MAX_POINTS = 240;
/** How far apart the series stand at a named level, so that their error bars do not hide each other. */
const DODGE = 0.06;
const MUTED = 'var(--mantine-color-dimmed)';

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const tickText = (value: number): string => compact.format(value).replace('-', '−');

type Pointed = { activeLabel?: string | number };
type Row = Record<string, number | number[] | null>;

/** recharts wants one row per x, with a column per series. */
function rowsOf(series: Series[]): Row[] {
  const rows = new Map<number, Row>();
  series.forEach(({ points, kind = 'line' }, index) => {
    for (const { x, y, low, high } of kind === 'line' ? downsample(points, MAX_POINTS) : points) {
      const band: Row = low === undefined || high === undefined ? {} : { [`band${index}`]: [low, high] };
      rows.set(x, { ...rows.get(x), x, [`y${index}`]: y, ...band });
    }
  });
  return [...rows].sort(([a], [b]) => a - b).map(([, row]) => row);
}

const shifted = (series: Series, by: number): Series => ({
  ...series,
  points: series.points.map((point) => ({ ...point, x: point.x + by })),
});

export const Drawing = memo(function Drawing(props: PlotProps & { zoom: number }): ReactNode {
  const { series, xLabel, xNames, xPicker, yLabel, rightLabel, rightLogTicks, xDomain, yDomain } = props;
  const { marks = [], shades = [], onPick, onRange, zoom } = props;
  const [drag, setDrag] = useState<[number, number]>();
  const dragging = onRange && {
    style: { cursor: 'crosshair', userSelect: 'none' as const },
    onMouseDown: ({ activeLabel: x }: Pointed) => setDrag(x === undefined ? undefined : [+x, +x]),
    onMouseMove: ({ activeLabel: x }: Pointed) => x !== undefined && setDrag((now) => now && [now[0], +x]),
    onMouseLeave: () => setDrag(undefined),
    onMouseUp: ({ activeLabel: x }: Pointed) => {
      const ends = [drag?.[0] ?? x, x ?? drag?.[1]].map(Number);
      setDrag(undefined);
      if (ends.every(Number.isFinite)) onRange(Math.min(...ends), Math.max(...ends));
    },
  };
  const placed = xNames
    ? series.map((one, index) => shifted(one, DODGE * (index - (series.length - 1) / 2)))
    : series;
  const drawn = rowsOf(placed);
  const rows = drawn.length > 0 ? drawn : (xDomain ?? []).map((x): Row => ({ x }));
  const hasBars = series.some(({ kind }) => kind === 'bar');
  const heights = series.flatMap(({ points, right }) =>
    right ? [] : points.flatMap(({ y, low, high }) => [y ?? [], low ?? [], high ?? []].flat()),
  );
  // Stacked bars reach higher than any one value, so recharts finds their range itself.
  const ticks = hasBars ? undefined : roundTicks([...heights, ...(yDomain ?? [])]);
  const xs = rows.map(({ x }) => x as number);
  const [from, to] = xNames ? [-0.3, xNames.length - 0.7] : (xDomain ?? [xs[0], xs[xs.length - 1]]);
  const xTicks = roundTicks([from, to], xs.every(Number.isInteger)).filter(
    (tick) => tick >= from && tick <= to,
  );
  const text = { fill: MUTED, fontSize: 11 * zoom };
  const axis = { tick: text, tickLine: false, stroke: 'var(--line)', tickFormatter: tickText };
  const side = (value: string, position: 'insideLeft' | 'insideRight'): object => ({
    ...text,
    value,
    position,
    angle: -90,
    offset: 6 * zoom,
    style: { textAnchor: 'middle' },
  });

  const draw = ({ name, colour, kind, dashed, right, points }: Series, index: number): ReactNode => {
    const shared = { name, dataKey: `y${index}`, yAxisId: right ? 'right' : 0, isAnimationActive: false };
    if (kind === 'bar') {
      const pick = onPick && {
        cursor: 'pointer',
        onClick: (bar: { payload?: Row }) => onPick(name, bar.payload!.x as number),
      };
      return <Bar key={name} {...shared} {...pick} stackId="all" fill={colour} maxBarSize={48} />;
    }
    const hasGaps = points.some(({ y }) => y === null);
    // A point with no neighbour would be invisible as a line.
    const dotted = kind === 'dots' || hasGaps || (points.length < 10 && !dashed);
    return (
      <Line
        key={name}
        {...shared}
        stroke={kind === 'dots' ? 'none' : colour}
        strokeWidth={(dashed ? 1.25 : 1.75) * zoom ** 2}
        strokeDasharray={dashed ? '4 3' : undefined}
        dot={dotted && { r: (hasGaps ? 1.25 : 2.5) * zoom, fill: colour, strokeWidth: 0 }}
        activeDot={{ r: 3.5, fill: colour }}
        connectNulls={!hasGaps}
      />
    );
  };

  return (
    <ComposedChart
      {...dragging}
      responsive
      width="100%"
      height="100%"
      data={rows}
      stackOffset="sign"
      margin={{ top: 8, right: rightLabel ? 0 : 12, bottom: 0, left: 0 }}
      aria-label={`${yLabel} by ${xLabel.toLowerCase()}`}
    >
      <CartesianGrid vertical={false} stroke="var(--line)" strokeOpacity={0.6} />
      <XAxis
        {...axis}
        dataKey="x"
        type={hasBars ? 'category' : 'number'}
        domain={hasBars ? undefined : [from, to]}
        ticks={hasBars ? undefined : xTicks}
        {...(xNames && { ticks: [...xNames.keys()], interval: 0, tickFormatter: (x: number) => xNames[x] })}
        height={36 * zoom}
        label={{ ...text, value: xPicker ? '' : xLabel, position: 'insideBottom', offset: 2 }}
      />
      <YAxis
        {...axis}
        axisLine={false}
        minTickGap={0}
        width={
          Math.max(
            54,
            26 +
              6.5 *
                maximum(
                  (ticks ?? []).map((tick) => String(tick).length),
                  0,
                ),
          ) * zoom
        }
        domain={ticks && [ticks[0], ticks.at(-1)!]}
        ticks={ticks}
        niceTicks={hasBars ? 'snap125' : undefined}
        allowDataOverflow={!hasBars}
        label={side(yLabel, 'insideLeft')}
      />
      {rightLabel && (
        <YAxis
          {...axis}
          yAxisId="right"
          orientation="right"
          axisLine={false}
          width={44 * zoom}
          scale={rightLogTicks ? 'log' : 'auto'}
          ticks={rightLogTicks}
          domain={rightLogTicks ? [rightLogTicks[0], rightLogTicks.at(-1)!] : ['auto', 'auto']}
          label={side(rightLabel, 'insideRight')}
        />
      )}
      {shades.map(({ from, to, label }) => (
        <ReferenceArea
          key={from}
          x1={from}
          x2={to}
          fill={MUTED}
          fillOpacity={0.14}
          label={{ ...text, value: label, position: 'insideTop' }}
        />
      ))}
      {drag && <ReferenceArea x1={drag[0]} x2={drag[1]} fill={MUTED} fillOpacity={0.25} />}
      <ReferenceLine y={0} stroke={MUTED} strokeOpacity={0.6} />
      {marks.map(({ x, label }) => (
        <ReferenceLine
          key={label}
          x={x}
          stroke={MUTED}
          strokeDasharray="3 3"
          label={{ ...text, value: label, position: 'insideBottomLeft' }}
        />
      ))}
      {xNames &&
        placed.flatMap(({ name, colour, points }) =>
          points.map(({ x, low, high }) => (
            <ReferenceLine
              key={`${name} ${x}`}
              segment={[
                { x, y: low },
                { x, y: high },
              ]}
              stroke={colour}
              strokeWidth={1.5 * zoom}
            />
          )),
        )}
      {series.map(
        ({ name, colour, points }, index) =>
          !xNames &&
          points.some(({ low }) => low !== undefined) && (
            <Area
              key={name}
              dataKey={`band${index}`}
              stroke="none"
              fill={colour}
              fillOpacity={0.16}
              activeDot={false}
              connectNulls
              isAnimationActive={false}
            />
          ),
      )}
      {series.map(draw)}
      <Tooltip
        isAnimationActive={false}
        wrapperStyle={{ zIndex: 5 }}
        cursor={{ stroke: 'var(--line)', fill: 'var(--inset)' }}
        content={({ label }) =>
          label !== undefined && (
            <Readout
              series={series}
              xLabel={xLabel}
              xNames={xNames}
              x={xNames ? Math.abs(Math.round(+label)) : +label}
            />
          )
        }
      />
    </ComposedChart>
  );
});

export default function Plot(props: PlotProps): ReactNode {
  const shown = useStaggered(props);
  const zoom = usePreferences((preferences) => preferences.presenting) ? 1.35 : 1;
  // A chart that was cleared does not wait for its turn, or it would show the previous run meanwhile.
  return (
    shown && (
      <Drawing {...(anyPoints(shown.series) && !anyPoints(props.series) ? props : shown)} zoom={zoom} />
    )
  );
}
