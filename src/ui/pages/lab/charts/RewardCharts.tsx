import type { ReactNode } from 'react';
import { rewardAt } from '../../../../experiments/race';
import { longestLength, mean, range } from '../../../../core/math';
import { EXPECTED_REWARD } from '../../../../rollouts/tally';
import { evaluationName } from '../../../../training/heldOut';
import type { Run, UpdateMetrics } from '../../../../training/run';
import { Chart } from '../../../components/charts/Chart';
import type { Point, Series } from '../../../components/charts/series';
import { NEUTRAL, orderedColour, SERIES } from '../../../components/colours';
import { fixed } from '../../../components/format';
import { HistoryChart, type Line } from './HistoryChart';

/** Updates averaged at each end of the run, in the chart by turn. */
const WINDOW = 5;

function evaluated(run: Run): string | undefined {
  const { random, before, after } = run;
  return (
    random &&
    before &&
    after &&
    `${evaluationName(run)}: random ${fixed(random.reward)}, base ${fixed(before.reward)}, trained ${fixed(after.reward)}`
  );
}

function meanProfile(updates: UpdateMetrics[], key: 'rewardByTurn' | 'rewardByPosition'): Point[] {
  return range(longestLength(updates.map((metrics) => metrics[key]))).map((index) => ({
    x: index + 1,
    y: mean(updates.map((metrics) => metrics[key][index] ?? 0)),
  }));
}

export function RewardCharts({ run, wideClassName }: { run: Run; wideClassName?: string }): ReactNode {
  const { config, history, player } = run;
  const { tasks } = config.sequence;
  const shared = { yLabel: 'Mean reward', height: 7 };
  const overTime = {
    ...shared,
    run,
    level: run.random && { name: 'Random play', y: run.random.reward },
    yDomain: [0, 1],
    caption: evaluated(run),
  };

  if (tasks > 1) {
    const chart = {
      title: 'Reward per task',
      className: wideClassName,
      empty: 'Each task of the sequence will get a line, and a useful note lifts the later ones.',
    };
    // A player whose weights stay fixed can only improve along the sequence.
    if (player)
      return (
        <Chart
          {...chart}
          {...shared}
          xLabel="Task"
          xDomain={[1, tasks]}
          yDomain={[0, 1]}
          series={[{ name: player, colour: SERIES[0], points: meanProfile(history, 'rewardByPosition') }]}
        />
      );
    const lines = range(tasks).map((position) => ({
      name: `Task ${position + 1}`,
      colour: orderedColour(position, tasks),
      read: (metrics: UpdateMetrics) => metrics.rewardByPosition[position],
    }));
    return <HistoryChart {...chart} {...overTime} hasCaptionBeside lines={lines} />;
  }

  const byTurn = (name: string, colour: string, updates: UpdateMetrics[]): Series => ({
    name,
    colour,
    points: meanProfile(updates, 'rewardByTurn'),
  });
  const profiles =
    player || history.length <= WINDOW
      ? [byTurn('So far', SERIES[0], history)]
      : [
          byTurn(`First ${WINDOW} updates`, NEUTRAL, history.slice(0, WINDOW)),
          byTurn(`Latest ${WINDOW}`, SERIES[0], history.slice(-WINDOW)),
        ];
  const curve: Line = { name: 'Training batch', colour: SERIES[0], read: (metrics) => metrics.reward };
  const lines =
    history[0]?.metrics[EXPECTED_REWARD] === undefined
      ? [curve]
      : [
          { ...curve, colour: SERIES[4], kind: 'dots' as const },
          { name: 'Expected', colour: SERIES[0], read: rewardAt },
        ];
  return (
    <>
      <HistoryChart
        {...overTime}
        title="Reward"
        empty="Once the run starts, the task's score appears here."
        lines={lines}
      />
      <Chart
        {...shared}
        title="Reward by turn"
        xLabel="Turn"
        {...(history.length === 0 && { xDomain: [1, 10], yDomain: [0, 1] })}
        empty="Shows on which turns the reward is earned."
        series={profiles}
      />
    </>
  );
}

export function DriftChart({ run }: { run: Run }): ReactNode {
  const { reweight, whiten } = run.config.credit;
  const [raw, adjusted, scale]: Line[] = [
    { name: reweight || whiten ? 'Raw' : 'Mean advantage', read: (m) => m.meanAdvantage },
    { name: reweight ? 'Reweighted' : 'Whitened', read: (m) => m.reweightedMeanAdvantage },
    { name: 'T', colour: NEUTRAL, kind: 'dots', right: true, read: (m) => m.temperature },
  ];
  return (
    <HistoryChart
      run={run}
      title="Mean advantage"
      yLabel="Per token"
      rightLabel={reweight ? 'Reweighting’s T' : undefined}
      rightLogTicks={[0.8, 3, 10, 30, 100]}
      height={7}
      // Enough that rounding noise around an exact zero does not fill the chart.
      yDomain={[-0.002, 0.002]}
      empty="Drifts below zero when the worse episodes are also the longer ones."
      lines={reweight ? [raw, adjusted, scale] : whiten ? [raw, adjusted] : [raw]}
    />
  );
}
