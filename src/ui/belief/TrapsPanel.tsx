import { Alert, Button, Group, NativeSelect, SimpleGrid, Stack, Text } from '@mantine/core';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { messageOf } from '../../core/errors';
import { ENVIRONMENTS } from '../../envs/registry';
import { configure, valueAt, withChanges, type Changes } from '../../training/config/edit';
import type { FrozenResult } from '../../analysis/beliefs/probe';
import type { Run } from '../../training/run';
import type { Connection } from '../../workers/connection';
import { openWorker } from '../../workers/open';
import { SettingField } from '../lab/setup/SettingField';
import { Empty } from '../shared/Empty';
import { FrozenCharts } from './FrozenCharts';

type Role = typeof import('../../workers/roles/frozen');

const POLICIES = ['Latest', 'Base'];

/** The paper's key experiment, on this run's policy. It leaves the run and its settings alone. */
function Experiment({ run }: { run: Run }): ReactNode {
  const [changes, setChanges] = useState<Changes>({ 'credit.whiten': false });
  const [frozen, setFrozen] = useState(POLICIES[0]);
  const [measured, setMeasured] = useState<{ result: FrozenResult; conditions: string }>();
  const [running, setRunning] = useState(false);
  const [failure, setFailure] = useState<string>();
  const worker = useRef<Connection<Role>>(undefined);
  useEffect(() => () => worker.current?.close(), []);

  const { checkpoint, dataset } = run;
  const config = withChanges(run.config, changes);
  const turns = `${config.environment}.turns`;

  const change = (next: Changes): string | undefined => {
    try {
      configure(config, next);
    } catch (error) {
      return messageOf(error);
    }
    setChanges({ ...changes, ...next });
  };

  const measure = async (): Promise<void> => {
    const { base, policy, update } = checkpoint!;
    const { gamma, lambda, whiten } = config.credit;
    const useBase = frozen === 'Base' || update === 0;
    const conditions = `${useBase ? 'The base policy' : `The policy after update ${update}`}, γ = ${gamma}, λ = ${lambda}, ${valueAt(config, turns)} turns, window ${config.truncation.window || ENVIRONMENTS[config.environment].stall?.window}, ${whiten ? 'whitened' : 'not whitened'}.`;
    const own = (worker.current = openWorker<Role>('frozen'));
    setRunning(true);
    setFailure(undefined);
    try {
      setMeasured({
        conditions,
        result: await own.api.probe({ config, dataset }, useBase ? base : policy.network),
      });
    } catch (error) {
      if (worker.current === own) setFailure(messageOf(error));
    }
    own.close();
    setRunning(false);
  };

  const cancel = (): void => {
    worker.current?.close();
    worker.current = undefined;
  };

  return (
    <Stack gap="sm">
      <Text size="sm" c="dimmed">
        Freeze the policy, fit a critic to it, and play the same rollouts with and without T3's cut. Does the
        tail of a trap drag down the credit of the early turns?
      </Text>
      <SimpleGrid cols={{ base: 2, sm: 3, lg: 6 }} spacing="sm">
        <NativeSelect
          size="xs"
          label="Policy to freeze"
          data={POLICIES}
          value={frozen}
          onChange={(event) => setFrozen(event.currentTarget.value)}
        />
        {['credit.gamma', 'credit.lambda', turns, 'truncation.window', 'credit.whiten'].map((path) => (
          <SettingField
            key={path}
            path={path}
            value={valueAt(config, path)}
            onChange={(value) => change({ [path]: value })}
          />
        ))}
      </SimpleGrid>
      <Group gap="sm">
        <Button
          size="xs"
          variant={running ? 'default' : 'filled'}
          disabled={!checkpoint}
          onClick={running ? cancel : () => void measure()}
        >
          {running ? 'Cancel' : 'Freeze and measure'}
        </Button>
        <Text size="xs" c="dimmed" role="status" aria-label="Frozen policy status">
          {running ? 'Fitting the critic and playing rollouts…' : measured?.conditions}
        </Text>
      </Group>
      {failure && (
        <Alert color="red" title="The measurement stopped">
          {failure}
        </Alert>
      )}
      {measured ? (
        <FrozenCharts result={measured.result} />
      ) : (
        <Empty>
          {checkpoint ? 'Press “Freeze and measure”.' : 'Train first, so that there is a policy to freeze.'}
        </Empty>
      )}
    </Stack>
  );
}

export default function TrapsPanel({ run }: { run: Run }): ReactNode {
  return <Experiment key={JSON.stringify({ ...run.config, updates: 0 })} run={run} />;
}
