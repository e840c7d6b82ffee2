import { Divider, SimpleGrid, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { refusalOf } from '../../../../core/errors';
import { ENVIRONMENTS } from '../../../../envs/registry';
import { configure, valueAt, withChanges, type Changes } from '../../../../training/config/edit';
import type { FrozenResult } from '../../../../experiments/beliefs/probe';
import type { Run } from '../../../../training/run';
import { withWorkers } from '../../../../workers/open';
import { Empty, Hint } from '../../../components/blocks';
import { BUILD } from '../../../shell/results/results';
import { useKeptJob, useSaved } from '../kept';
import { SettingField } from '../../../components/settings/SettingField';
import { JobBar } from '../../../components/jobs/JobBar';
import { FigureSource } from '../../../components/charts/series';
import { describeRun } from '../../../components/settings/words';
import { Select } from '../../../components/controls/Select';
import { CutForecast } from './CutForecast';
import { FrozenCharts } from './FrozenCharts';

type Role = typeof import('../../../../workers/roles/frozen');

const POLICIES = ['Latest', 'Base'];
const NOT_WHITENED: Changes = { 'credit.whiten': false };

interface Measured {
  result: FrozenResult;
  conditions: string;
}

/** The paper's key experiment, on this run's policy. It leaves the run and its settings alone. */
export default function TrapsPanel({ run }: { run: Run }): ReactNode {
  const [changes, setChanges] = useSaved('frozen settings', NOT_WHITENED);
  const [frozen, setFrozen] = useSaved('frozen policy', POLICIES[0]);
  const [measured, setMeasured] = useSaved<Measured | undefined>(`frozen result ${BUILD}`, undefined);
  const [job, startJob] = useKeptJob('frozen job');

  const { checkpoint, dataset } = run;
  const config = withChanges(run.config, changes);
  const turns = `${config.environment}.turns`;

  const change = (next: Changes): string | undefined =>
    refusalOf(() => {
      configure(config, next);
      setChanges({ ...changes, ...next });
    });

  const measure = (): void => {
    const { base, policy, update } = checkpoint!;
    const { gamma, lambda, whiten } = config.credit;
    const useBase = frozen === 'Base' || update === 0;
    const conditions = `${useBase ? 'The base policy' : `The policy after update ${update}`}, γ = ${gamma}, λ = ${lambda}, ${valueAt(config, turns)} turns, window ${config.truncation.window || ENVIRONMENTS[config.environment].stall?.window}, ${whiten ? 'whitened' : 'not whitened'}.`;
    startJob((signal) =>
      withWorkers<Role>('frozen', 1, signal, async ([api]) =>
        setMeasured({
          conditions,
          result: await api.probe({ config, dataset }, useBase ? base : policy.network),
        }),
      ),
    );
  };

  return (
    <Stack gap="sm">
      <CutForecast config={run.config} dataset={dataset} />
      <Divider />
      <Hint size="sm">
        Freeze the policy, fit a critic to it, and play the same rollouts with and without T3's cut. Does the
        tail of a trap drag down the credit of the early turns?
      </Hint>
      <SimpleGrid cols={{ base: 2, sm: 3, lg: 6 }} spacing="sm">
        <Select label="Policy to freeze" options={POLICIES} value={frozen} onChange={setFrozen} />
        {['credit.gamma', 'credit.lambda', turns, 'truncation.window', 'credit.whiten'].map((path) => (
          <SettingField
            key={path}
            path={path}
            value={valueAt(config, path)}
            scope={changes}
            onChange={(value) => change({ [path]: value })}
          />
        ))}
      </SimpleGrid>
      <JobBar job={job} action="Freeze and measure" disabled={!checkpoint} onStart={measure} />
      <Hint role="status" aria-label="Frozen policy status">
        {job.running ? 'Fitting the critic and playing rollouts…' : measured?.conditions}
      </Hint>
      {measured ? (
        <FigureSource value={() => `${describeRun(run)} ${measured.conditions}`}>
          <FrozenCharts result={measured.result} />
        </FigureSource>
      ) : (
        <Empty>
          {checkpoint ? 'Press “Freeze and measure”.' : 'Train first, so that there is a policy to freeze.'}
        </Empty>
      )}
    </Stack>
  );
}
