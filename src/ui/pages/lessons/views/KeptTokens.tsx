import { Group, NativeSelect, Stack, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { rolloutReward } from '../../../../core/rollout';
import { Empty } from '../../../components/Empty';
import { fixed, signed } from '../../../components/format';
import TokenView from '../../../components/tokens/TokenView';
import { clearestSample } from './clearest';
import type { RunViewProps } from './view';

/** One rollout of a kept group, token by token. */
export default function KeptTokens({ run }: RunViewProps): ReactNode {
  const sample = clearestSample(run);
  const [chosen, setChosen] = useState<number>();
  if (!sample) return <Empty>This run has no group to show. Give it one update or more.</Empty>;
  const { group, credit, update } = sample;
  const rollout =
    chosen ??
    Math.max(
      0,
      credit.findIndex(([first]) => first.advantage > 0),
    );
  const rollouts = group.rollouts.map((played, row) => ({
    value: String(row),
    label: `Rollout ${row + 1}: reward ${fixed(rolloutReward(played) ?? 0)}, advantage ${signed(credit[row][0].advantage)}`,
  }));
  return (
    <Stack className="card" gap="sm">
      <Group gap="xs" justify="space-between">
        <Text size="sm" c="dimmed">
          One group of update {update}. Point at any token.
        </Text>
        <NativeSelect
          size="xs"
          aria-label="Rollout"
          data={rollouts}
          value={rollout}
          onChange={(event) => setChosen(Number(event.currentTarget.value))}
        />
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
