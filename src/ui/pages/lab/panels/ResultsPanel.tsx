import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { evaluationFigures } from '../../../../experiments/figures';
import { EXPECTED_REWARD } from '../../../../rollouts/tally';
import { evaluationName } from '../../../../training/heldOut';
import type { Run } from '../../../../training/run';
import { Empty, Hint } from '../../../components/blocks';
import { HistoryChart } from '../charts/HistoryChart';
import { DataTable } from '../../../components/DataTable';
import { fixed, metricTitle, whole } from '../../../components/format';

export default function ResultsPanel({ run }: { run: Run }): ReactNode {
  const { random, before, after, config } = run;
  const columns = before && after && [...(random ? [random] : []), before, after].map(evaluationFigures);
  return (
    <div className="chart-grid">
      {columns ? (
        <Stack gap={4}>
          <DataTable
            label="Results of the evaluation"
            head={[
              `${evaluationName(run)} tasks`,
              ...(random ? ['Random play'] : []),
              'Base policy',
              'Trained',
            ]}
            rows={Object.keys(columns.at(-1)!).map((name) => [
              metricTitle(name),
              ...columns.map((column) => (name in column ? fixed(column[name], 3) : '')),
            ])}
          />
          <Hint>
            {whole(config.evaluation.rollouts)} sampled rollouts each, on the same tasks, with no truncation.
            {EXPECTED_REWARD in after!.metrics && ' The reward is not sampled, but exact.'}
          </Hint>
        </Stack>
      ) : (
        <Empty>
          When training finishes, the policy is evaluated beside the base policy
          {run.adapter ? '' : ' and random play'}.
        </Empty>
      )}
      <HistoryChart
        run={run}
        axis="tokens"
        title="What the learning cost"
        yLabel="Mean reward"
        yDomain={[0, 1]}
        empty="Press Train to see what the learning costs."
        lines={[{ name: 'Training batch', read: ({ reward }) => reward }]}
      />
    </div>
  );
}
