import { Stack, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Cell } from '../../../../core/rollout';
import { CreditMap } from '../../../components/credit/CreditMap';
import { TurnDetail } from '../../../components/credit/TurnDetail';
import { Empty } from '../../../components/Empty';
import { clearestSample, rewardedWaste } from './clearest';
import type { RunViewProps } from './view';

export default function KeptGroup({ run }: RunViewProps): ReactNode {
  const sample = clearestSample(run);
  const [chosen, setChosen] = useState<Cell>();
  if (!sample) return <Empty>This run has no group to show. Give it one update or more.</Empty>;
  const { group, credit, update } = sample;
  const cell = chosen ?? rewardedWaste(sample)[0] ?? { rollout: 0, turn: 0 };
  return (
    <Stack className="card" gap="sm">
      <Text size="sm" c="dimmed">
        One group of update {update}: attempts at the same task. Choose any turn.
      </Text>
      <CreditMap group={group} credit={credit} selected={cell} onSelect={setChosen} />
      <TurnDetail group={group} credit={credit} cell={cell} options={run.config.credit} />
    </Stack>
  );
}
