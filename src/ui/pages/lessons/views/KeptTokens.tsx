import { Group, Stack } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { rolloutReward } from '../../../../core/rollout';
import { Empty, Hint } from '../../../components/blocks';
import { fixed, signed } from '../../../components/format';
import TokenView from '../../../components/tokens/TokenView';
import { Select } from '../../../components/controls/Select';
import type { RunViewProps } from '../format/views';
import { clearestSample } from './clearest';

/** One rollout of a kept group, token by token. */
export default function KeptTokens({ run }: RunViewProps): ReactNode {
  const sample = clearestSample(run);
  const [chosen, setChosen] = useState<number>();
  if (!sample) return <Empty>This run has no group to show. Give it one update or more.</Empty>;
  const { group, credit, update } = sample;
  const firstPraised = credit.findIndex(([first]) => first.advantage > 0);
  const rollout = chosen ?? Math.max(0, firstPraised);
  const rollouts = group.rollouts.map((played, row): [number, string] => [
    row,
    `Rollout ${row + 1}: reward ${fixed(rolloutReward(played) ?? 0)}, advantage ${signed(credit[row][0].advantage)}`,
  ]);
  return (
    <Stack className="card" gap="sm">
      <Group gap="xs" justify="space-between">
        <Hint size="sm">One group of update {update}. Point at any token.</Hint>
        <Select aria-label="Rollout" options={rollouts} value={rollout} onChange={setChosen} />
      </Group>
      <TokenView
        key={rollout}
        rollout={group.rollouts[rollout]}
        credit={credit}
        cell={{ rollout, turn: 0 }}
      />
    </Stack>
  );
}
