import { SegmentedControl } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { longestLength, range, sum } from '../../../core/math';
import { STOP_REASONS, type StopReason } from '../../../core/rollout';
import type { Run } from '../../../training/run';
import { Chart } from './Chart';
import type { Series } from './series';
import { STOP_COLOURS } from '../colours';
import { STOP_LABELS } from '../format';

interface Props {
  run: Run;
  /** The turn is counted from 0. */
  onPick?(stop: StopReason, turn: number): void;
}

export function StopsChart({ run, onPick }: Props): ReactNode {
  const [span, setSpan] = useState('All');
  const counts = (span === 'All' ? run.history : run.history.slice(-1)).map((metrics) => metrics.stops);
  const rows = counts.flatMap((stops) => Object.values(stops));
  const turns = range(longestLength(rows));
  const total = sum(rows.map(sum));
  const reasons = STOP_REASONS.filter((stop) => counts.some((stops) => stops[stop].length > 0));
  const series = reasons.map((stop): Series => ({
    name: STOP_LABELS[stop],
    colour: STOP_COLOURS[stop],
    kind: 'bar',
    points: turns.map((turn) => ({
      x: turn + 1,
      y: (100 * sum(counts.map((stops) => stops[stop][turn] ?? 0))) / total,
    })),
  }));
  const reasonNamed = (name: string): StopReason => reasons.find((stop) => STOP_LABELS[stop] === name)!;

  return (
    <Chart
      title={run.config.truncation.rule === 'none' ? 'How episodes end' : 'Truncation events'}
      xLabel="Turn"
      yLabel="% of episodes"
      height={7}
      {...(total === 0 && { xDomain: [1, 10], yDomain: [0, 100] })}
      empty="Counts how episodes end, and on which turn. Click a bar to open one."
      series={series}
      controls={
        total > 0 && (
          <SegmentedControl
            p={2}
            styles={{ label: { padding: '0 0.375rem' } }}
            aria-label="Updates counted"
            data={['All', 'Latest']}
            value={span}
            onChange={setSpan}
          />
        )
      }
      onPick={onPick && ((name, turn) => onPick(reasonNamed(name), turn - 1))}
    />
  );
}
