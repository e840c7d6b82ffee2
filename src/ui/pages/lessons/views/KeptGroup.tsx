import { Stack } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Cell } from '../../../../core/rollout';
import { Empty, Hint } from '../../../components/blocks';
import { CreditMap } from '../../../components/credit/CreditMap';
import { TurnDetail } from '../../../components/credit/TurnDetail';
import type { RunViewProps } from '../format/views';
import { clearestSample, rewardedWaste } from './clearest';

export default function KeptGroup({ run }: RunViewProps): ReactNode {
  const sample = clearestSample(run);
  const [chosen, setChosen] = useState<Cell>();
  if (!sample) return <Empty>This run has no group to show. Give it one update or more.</Empty>;
  const { group, credit, update } = sample;
  const cell = chosen ?? rewardedWaste(sample)[0] ?? { rollout: 0, turn: 0 };
  return (
    <Stack className="card" gap="sm">
      <Hint size="sm">One group of update {update}: attempts at the same task. Choose any turn.</Hint>
      <CreditMap group={group} credit={credit} selected={cell} onSelect={setChosen} />
      <TurnDetail group={group} credit={credit} cell={cell} options={run.config.credit} />
    </Stack>
  );
}
