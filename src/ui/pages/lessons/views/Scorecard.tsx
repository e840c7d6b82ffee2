import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { ScorecardRow } from '../../../../experiments/truth/scorecard';
import TrueCreditPanel from '../../../components/truth/TrueCreditPanel';
import type { Reported, RunViewProps } from '../format/views';

/** Two standard errors stand for the 95% interval. */
function reportOf(rows: ScorecardRow[]): Reported {
  const entries = rows.flatMap((row) =>
    (['agreement', 'bias'] as const).flatMap((name) => {
      const measured = row[name];
      return measured
        ? [[`${name}:${row.estimator}`, { mean: measured.value, margin: 2 * measured.error }]]
        : [];
    }),
  );
  return Object.fromEntries(entries);
}

export default function Scorecard({ run, reported, onReport }: RunViewProps): ReactNode {
  return (
    <div className="card">
      {Object.keys(reported).length === 0 && (
        <Text size="sm" fw={600} mb="sm">
          The policy is frozen. Measure one group's true credit if you like, then press “Rank the estimators”
          for the answer.
        </Text>
      )}
      <TrueCreditPanel run={run} onScorecard={(rows) => onReport(reportOf(rows))} />
    </div>
  );
}
