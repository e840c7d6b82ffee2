import type { ReactNode } from 'react';
import { sum } from '../../../../core/math';
import { turnsOf, type Rollout } from '../../../../core/rollout';
import type { Spending } from '../../../../policies/llm/budget';
import { rolloutsOf, spendingOf } from '../../../../training/players/llmRun';
import type { Run } from '../../../../training/run';
import { Chart } from '../../../components/charts/Chart';
import type { Series } from '../../../components/charts/series';
import { SERIES, STOP_COLOURS } from '../../../components/colours';
import { DataTable } from '../../../components/DataTable';
import { whole } from '../../../components/format';

const LABELS: Record<keyof Spending, string> = {
  requests: 'Requests, with retries and verdicts',
  inputTokens: 'Input tokens',
  outputTokens: 'Output tokens, with reasoning',
  unconfirmedTokens: 'Tokens that aborted requests may have cost',
  estimatedReplies: 'Replies whose tokens were estimated',
  cutReplies: 'Replies cut by the token limit',
};

export default function SpendingPanel({ run }: { run: Run }): ReactNode {
  const spending = spendingOf(run);
  const rollouts = rolloutsOf(run);
  const wasCut = ({ episodes }: Rollout): boolean => episodes.some(({ cut }) => cut);
  const bars = (name: string, colour: string, cut: boolean): Series => ({
    name,
    colour,
    kind: 'bar',
    points: rollouts.map((rollout, index) => ({
      x: index + 1,
      y: wasCut(rollout) === cut ? sum(turnsOf(rollout).map(({ tokens }) => tokens)) : 0,
    })),
  });
  return (
    <div className="chart-grid">
      <DataTable
        label="Spending"
        head={['Spent', 'So far']}
        rows={Object.entries(LABELS).map(([name, label]) => [label, whole(spending[name as keyof Spending])])}
      />
      <Chart
        title="Tokens generated per rollout"
        xLabel="Rollout"
        yLabel="Tokens"
        empty="Press Start to see what each rollout costs."
        series={[
          bars('Not cut', SERIES[0], false),
          ...(rollouts.some(wasCut) ? [bars('Cut by rule', STOP_COLOURS.truncated, true)] : []),
        ]}
      />
    </div>
  );
}
