import { Alert, Group, Loader, Text } from '@mantine/core';
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import type { Ending, FrozenResult } from '../../../../experiments/beliefs/probe';
import { configure } from '../../../../training/config/edit';
import { Hint } from '../../../components/blocks';
import { IDLE, startJob } from '../../../components/jobs/job';
import { withWorkers } from '../../../../workers/open';
import type * as FrozenRole from '../../../../workers/roles/frozen';
import { DataTable } from '../../../components/DataTable';
import { signed, whole, withMargin } from '../../../components/format';
import { ENDINGS, type Reported, type RunViewProps } from '../format/views';

const ALL = Object.keys(ENDINGS) as Ending[];

function reportOf({ rollouts, drift, solvedBeforeCut, failedAndCut, solvedAndCut }: FrozenResult): Reported {
  const counts = Object.entries({ rollouts, failures: failedAndCut, successes: solvedAndCut });
  return Object.fromEntries([
    ...counts.map(([name, mean]) => [name, { mean, margin: null }]),
    ...(failedAndCut > 0 ? ALL.map((ending) => [`failures:${ending}`, drift[ending].beforeCut]) : []),
    ...(solvedAndCut > 0 ? ALL.map((ending) => [`successes:${ending}`, solvedBeforeCut[ending]]) : []),
  ]);
}

/** The same rollouts under each ending of a cut, with those that would have succeeded beside those that would not. */
export default function FrozenCuts({ run, reported, onReport }: RunViewProps): ReactNode {
  const [{ error: failure }, setJob] = useState(IDLE);
  const isMeasured = 'rollouts' in reported;
  const report = useEffectEvent((result: FrozenResult) => onReport(reportOf(result)));
  const { config, checkpoint } = run;
  useEffect(() => {
    if (isMeasured) return;
    const setup = { config: configure(config, { 'credit.whiten': false }) };
    return startJob(setJob, (signal) =>
      withWorkers<typeof FrozenRole>('frozen', 1, signal, ([api]) =>
        api.probe(setup, checkpoint!.policy.network).then(report),
      ),
    ).cancel;
  }, [isMeasured, config, checkpoint]);

  if (failure)
    return (
      <Alert color="red" title="The measurement stopped">
        {failure} Reload the page to try again.
      </Alert>
    );
  if (!isMeasured)
    return (
      <Group className="card" gap="sm" role="status" wrap="nowrap">
        <Loader size="xs" />
        <Text size="sm">
          Fitting a critic to the frozen policy, and playing its rollouts under each ending…
        </Text>
      </Group>
    );
  const cell = (name: string): string => (reported[name] ? withMargin(reported[name], 2, signed) : '–');
  const count = (name: string): string => whole(reported[name].mean);
  return (
    <div className="card">
      <DataTable
        label="Advantage of the turns up to the cut"
        head={[
          'Advantage up to the cut',
          `${count('failures')} that fail uncut`,
          `${count('successes')} that succeed uncut`,
        ]}
        rows={ALL.map((ending) => [
          `W${ENDINGS[ending].slice(1)}`,
          cell(`failures:${ending}`),
          cell(`successes:${ending}`),
        ])}
      />
      <Hint mt={6}>
        Of {count('rollouts')} rollouts by the frozen policy, those that T3 cuts. Each row is the same turns
        of the same rollouts: their mean GAE advantage, not whitened, ± its 95% interval.
      </Hint>
    </div>
  );
}
