import { memo, useState, type ReactNode } from 'react';
import {
  CartesianGrid,
  ComposedChart,
  Line,
  ReferenceArea,
  ReferenceLine,
  Tooltip,
  usePlotArea,
  XAxis,
  YAxis,
} from 'recharts';
import { maximum, minimum } from '../../../core/math';
import { usePreferences } from '../../shell/preferences';
import { useStaggered } from '../useStaggered';
import { Marks } from './Marks';
import { Readout } from './Readout';
import {
  anyPoints,
  downsample,
  roundTicks,
  stacked,
  ticksThatFit,
  tickText,
  type PlotProps,
  type Series,
} from './series';

const MAX_POINTS = 240;
/** How far apart the series stand at a named level, so that their error bars do not hide each other. */
const DODGE = 0.06;
const MUTED = 'var(--mantine-color-dimmed)';
/** The width of a tick's digit, in pixels. */
const DIGIT = 6.5;
const MARGIN = { top: 8, right: 16, bottom: 0, left: 0 };
const MARGIN_BESIDE_AXIS = { ...MARGIN, right: 0 };

const textAt = (zoom: number): object => ({ fill: MUTED, fontSize: 11 * zoom });

type Pointed = { activeLabel?: string | number };

interface Scale {
  label: string;
  ticks: number[];
  domain: number[];
}

interface Scales {
  x: Scale;
  y: Scale;
  right?: Scale;
  xNames?: string[];
  zoom: number;
}

/** The series as they are drawn: bars stacked, long lines thinned, and those at named levels set apart. */
function placed({ series, xNames }: PlotProps): Series[] {
  return stacked(series).map((one, index) => {
    const shift = xNames ? DODGE * (index - (series.length - 1) / 2) : 0;
    const points = (one.kind ?? 'line') === 'line' ? downsample(one.points, MAX_POINTS) : one.points;
    return { ...one, points: points.map((point) => ({ ...point, x: point.x + shift })) };
  });
}

function scalesOf(props: PlotProps, series: Series[], xs: number[]): Omit<Scales, 'zoom'> {
  const {
    xLabel,
    xNames,
    xPicker,
    yLabel,
    rightLabel,
    rightLogTicks = [],
    xDomain = [],
    yDomain = [],
  } = props;
  const heights = (side: Series[]): number[] =>
    side
      .flatMap(({ points }) => points.flatMap(({ y, low, high }) => [y, low, high]))
      .filter((y): y is number => Number.isFinite(y));
  const ends = (values: number[], room = 0): number[] => [minimum(values) - room, maximum(values) + room];
  const hasBars = series.some(({ kind }) => kind === 'bar');
  const across = xNames ? ends([...xNames.keys()], 0.3) : ends([...xs, ...xDomain], hasBars ? 0.5 : 0);
  const round = roundTicks(across, xs.every(Number.isInteger)).filter(
    (tick) => tick >= across[0] && tick <= across[1],
  );
  const yTicks = roundTicks([...heights(series.filter(({ right }) => !right)), ...yDomain]);
  const onRight = [...heights(series.filter(({ right }) => right)), ...rightLogTicks];
  return {
    x: {
      label: xPicker ? '' : xLabel,
      ticks: xNames ? [...xNames.keys()] : hasBars ? xs : round,
      domain: across,
    },
    y: { label: yLabel, ticks: yTicks, domain: ends(yTicks) },
    right: rightLabel ? { label: rightLabel, ticks: rightLogTicks, domain: ends(onRight) } : undefined,
    xNames,
  };
}

/** They are drawn again only when a scale changes. */
const Axes = memo(
  function Axes({ x, y, right, xNames, zoom }: Scales): ReactNode {
    const text = textAt(zoom);
    const width = usePlotArea()?.width ?? 0;
    const axis = ({ ticks, domain }: Scale): object => ({
      ticks,
      // Left to choose among the ticks, recharts lays the page out again for each one's text.
      interval: 0,
      domain,
      allowDataOverflow: true,
      niceTicks: 'none',
      // With no width to wrap in, a tick's text is not measured.
      tick: { ...text, width: undefined },
      tickLine: false,
      stroke: 'var(--line)',
      tickFormatter: tickText,
    });
    const side = (scale: Scale, position: 'insideLeft' | 'insideRight'): object => ({
      ...axis(scale),
      axisLine: false,
      label: {
        ...text,
        value: scale.label,
        position,
        angle: -90,
        offset: 6 * zoom,
        style: { textAnchor: 'middle' },
      },
    });
    const digits = maximum(y.ticks.map((tick) => String(tick).length));
    return (
      <>
        <CartesianGrid vertical={false} syncWithTicks stroke="var(--line)" strokeOpacity={0.6} />
        <XAxis
          {...axis(x)}
          dataKey="x"
          type="number"
          {...(xNames
            ? { tickFormatter: (level: number) => xNames[level] }
            : { ticks: ticksThatFit(x.ticks, x.domain, width / (DIGIT * zoom)) })}
          height={36 * zoom}
          label={{ ...text, value: x.label, position: 'insideBottom', offset: 2 }}
        />
        <YAxis {...side(y, 'insideLeft')} width={Math.max(54, 26 + DIGIT * digits) * zoom} />
        {right && (
          <YAxis
            {...side(right, 'insideRight')}
            yAxisId="right"
            orientation="right"
            scale="log"
            width={44 * zoom}
          />
        )}
        <ReferenceLine y={0} stroke={MUTED} strokeOpacity={0.6} />
        {/* A tooltip opens only over a chart that has a series of recharts' own. */}
        <Line dataKey="x" hide />
      </>
    );
  },
  (before, now) => JSON.stringify(before) === JSON.stringify(now),
);

export const Drawing = memo(function Drawing(props: PlotProps & { zoom: number }): ReactNode {
  const { xLabel, xNames, yLabel, rightLabel, marks = [], shades = [], onPick, onRange, zoom } = props;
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
  const series = placed(props);
  const xs = [...new Set(series.flatMap(({ points }) => points.map(({ x }) => x)))].sort((a, b) => a - b);

  return (
    <ComposedChart
      {...dragging}
      responsive
      width="100%"
      height="100%"
      data={xs.map((x) => ({ x }))}
      margin={rightLabel ? MARGIN_BESIDE_AXIS : MARGIN}
      aria-label={`${yLabel} by ${xLabel.toLowerCase()}`}
    >
      <Axes {...scalesOf(props, series, xs)} zoom={zoom} />
      {shades.map(({ from, to, label }) => (
        <ReferenceArea
          key={from}
          x1={from}
          x2={to}
          fill={MUTED}
          fillOpacity={0.14}
          label={{ ...textAt(zoom), value: label, position: 'insideTop' }}
        />
      ))}
      {drag && <ReferenceArea x1={drag[0]} x2={drag[1]} fill={MUTED} fillOpacity={0.25} />}
      {marks.map(({ x, label }) => (
        <ReferenceLine
          key={label}
          x={x}
          stroke={MUTED}
          strokeDasharray="3 3"
          label={{ ...textAt(zoom), value: label, position: 'insideBottomLeft' }}
        />
      ))}
      {series.map((one) => (
        <Marks key={one.name} series={one} hasLevels={xNames !== undefined} zoom={zoom} onPick={onPick} />
      ))}
      <Tooltip
        includeHidden
        isAnimationActive={false}
        wrapperStyle={{ zIndex: 5 }}
        cursor={{ stroke: 'var(--line)', fill: 'var(--inset)' }}
        content={({ label }) =>
          label !== undefined && <Readout {...props} x={xNames ? Math.abs(Math.round(+label)) : +label} />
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
