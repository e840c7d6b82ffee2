import type { ReactNode } from 'react';
import { Paper } from '@mantine/core';
import classes from './Chart.module.css';
import type { PlotProps, Point, Series } from './series';

const exact = new Intl.NumberFormat('en', {
  maximumFractionDigits: 4,
  maximumSignificantDigits: 4,
  roundingPriority: 'morePrecision',
} as Intl.NumberFormatOptions);

/** Series may have different x values, so each gives its nearest point, if it reaches that far. */
function pointAt({ points }: Series, x: number): Point | undefined {
  if (points.length === 0 || x < points[0].x || x > points[points.length - 1].x) return undefined;
  return points.reduce((best, point) => (Math.abs(point.x - x) < Math.abs(best.x - x) ? point : best));
}

/** The exact values under the pointer. */
export function Readout({ series, xLabel, xNames, x }: PlotProps & { x: number }): ReactNode {
  return (
    <Paper className="card numeric" shadow="sm" px={8} py={6} fz="xs">
      <b>{xNames?.[x] ?? `${xLabel} ${exact.format(x)}`}</b>
      {series.map((one) => {
        const { y = null, low, high } = pointAt(one, x) ?? {};
        if (y === null) return null;
        return (
          <div key={one.name}>
            <span className={classes.key} style={{ color: one.colour }} data-kind="bar" />
            {one.name}: {exact.format(y)}
            {low !== undefined && high !== undefined && ` (${exact.format(low)} to ${exact.format(high)})`}
          </div>
        );
      })}
    </Paper>
  );
}
