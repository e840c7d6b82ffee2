import { useState, type ReactNode } from 'react';
import { longestLength, mean, range, sum } from '../../../../core/math';
import { turnsOf } from '../../../../core/rollout';
import { environmentsOf } from '../../../../training/config/schema';
import type { Run, UpdateMetrics } from '../../../../training/run';
import { REWARD_PARTS } from '../../../components/boards/search/rewardParts';
import { Chart } from '../../../components/charts/Chart';
import type { Point } from '../../../components/charts/series';
import { NEUTRAL, SERIES } from '../../../components/colours';
import { HistoryChart, type Line } from '../charts/HistoryChart';
import { Select } from '../../../components/controls/Select';

/** A batch holds only a few questions, so each point is the mean of this many batches. */
const WINDOW = 10;
const SEARCHES = ['search', 'island'] as const;
const WHOLE_GROUP = -1;
const EMPTY = 'This fills in once the agent has searched.';

/** The run with each of the task's measures averaged over the last few batches. */
function smoothed(run: Run): Run {
  const history = run.history.map((point, index) => {
    const recent = run.history.slice(Math.max(0, index + 1 - WINDOW), index + 1);
    const average = (name: string): number => mean(recent.flatMap(({ metrics }) => metrics[name] ?? []));
    const metrics = Object.fromEntries(Object.keys(point.metrics).map((name) => [name, average(name)]));
    return { ...point, metrics };
  });
  return { ...run, history };
}

function entitiesByTurn(batches: UpdateMetrics[], turns: number): Point[] {
  return range(turns).map((turn) => ({
    x: turn + 1,
    y: mean(batches.map(({ discoveriesByTurn }) => sum(discoveriesByTurn.slice(0, turn + 1)))),
  }));
}

function Discoveries({ run: { history, config, player } }: { run: Run }): ReactNode {
  const first = history.slice(0, Math.min(WINDOW, Math.ceil(history.length / 2)));
  const stretches = [first, history.slice(first.length).slice(-WINDOW)].filter(({ length }) => length > 0);
  const turns = Math.max(
    ...SEARCHES.filter((name) => environmentsOf(config).includes(name)).map((name) => config[name].turns),
  );
  const unit = player ? 'Batches' : 'Updates';
  return (
    <Chart
      title="Distinct answers retrieved"
      xLabel="Turn"
      yLabel="Answers so far"
      xDomain={[1, turns]}
      yDomain={[0, 1]}
      empty={EMPTY}
      caption="A curve goes flat when the agent repeats itself or stops."
      series={stretches.map((batches, index) => ({
        name: `${unit} ${batches[0].update}–${batches[batches.length - 1].update}`,
        colour: index === stretches.length - 1 ? SERIES[1] : NEUTRAL,
        points: entitiesByTurn(batches, turns),
      }))}
    />
  );
}

function RewardParts({ run }: { run: Run }): ReactNode {
  const [chosen, choose] = useState(WHOLE_GROUP);
  const { rollouts = [] } =
    run.samples.findLast(({ group }) => SEARCHES.some((name) => name === group.environment))?.group ?? {};
  const shown = (rollouts[chosen] ? [rollouts[chosen]] : rollouts).map(turnsOf);
  const turns = range(longestLength(shown));
  return (
    <Chart
      title="Reward by part"
      xLabel="Turn"
      yLabel="Reward"
      empty={EMPTY}
      caption="In the latest group. Novelty pays for answers that few of its rollouts found."
      controls={
        rollouts.length > 1 && (
          <Select
            aria-label="Rollout"
            value={chosen}
            options={[
              [WHOLE_GROUP, 'Group mean'],
              ...rollouts.map((_, index) => [index, `Rollout ${index + 1}`] as const),
            ]}
            onChange={choose}
          />
        )
      }
      series={REWARD_PARTS.map(({ name, colour, of }) => ({
        name,
        colour,
        kind: 'bar',
        points: turns.map((turn) => ({
          x: turn + 1,
          y: mean(shown.map((own) => of(own[turn]?.reward ?? {}))),
        })),
      }))}
    />
  );
}

export default function SearchPanel({ run }: { run: Run }): ReactNode {
  const line = (name: string, measure: string, colour: string, dashed = false): Line => ({
    name,
    colour,
    dashed,
    read: ({ metrics }) => metrics[measure],
  });
  const shared = { run: smoothed(run), yDomain: [0, 1], empty: EMPTY };
  return (
    <div className="chart-grid">
      <RewardParts run={run} />
      <Discoveries run={run} />
      <HistoryChart
        {...shared}
        title="Queries per valid answer"
        yLabel="Queries"
        caption="Queries sent, over gold answers named."
        lines={[
          {
            name: 'Queries per valid answer',
            colour: SERIES[4],
            read: ({ metrics: { searches, validEntities } }) =>
              validEntities > 0 ? searches / validEntities : null,
          },
        ]}
      />
      <HistoryChart
        {...shared}
        title="Precision, recall and F1"
        yLabel="Score"
        caption={`On training questions, as means of the last ${WINDOW} batches.`}
        lines={[
          line('Precision', 'precision', SERIES[2]),
          line('Recall', 'recall', SERIES[1]),
          line('F1', 'f1', SERIES[0]),
          line('F1 of everything retrieved', 'retrievedF1', NEUTRAL, true),
        ]}
      />
      <HistoryChart
        {...shared}
        title="Head and tail recall"
        yLabel="Recall"
        caption="The head is the part of a question's answers that is easiest to retrieve."
        lines={[
          line('Head', 'headRecall', SERIES[4]),
          line('Tail', 'tailRecall', SERIES[3]),
          line('All retrieved, named or not', 'retrievedRecall', NEUTRAL, true),
        ]}
      />
    </div>
  );
}
