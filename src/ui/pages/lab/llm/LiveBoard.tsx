import { Group, Loader, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { UNFINISHED } from '../../../../training/players/llmRun';
import type { Sample } from '../../../../training/run';
import { Card, Hint } from '../../../components/blocks';
import { BoardView } from '../../../components/boards/BoardView';
import { Select } from '../../../components/controls/Select';
import { Elapsed } from './Elapsed';
import { useSession } from './session';
import { Transcript } from './Transcript';

/** One rollout of the batch being played, as its turns arrive. */
export function LiveBoard({ samples }: { samples: Sample[] }): ReactNode {
  const [chosen, setChosen] = useState('');
  const waiting = useSession((session) => session.waiting);
  const rollouts = samples.flatMap(({ group }) =>
    group.rollouts.map((rollout) => ({ ...rollout, environment: group.environment })),
  );
  const shown =
    rollouts[Number(chosen) - 1] ??
    rollouts.find(({ unscored }) => unscored === UNFINISHED) ??
    rollouts.at(-1);
  const task = shown?.episodes.findLast(({ kind }) => kind === 'solve');
  const latest = shown?.episodes.findLast(({ turns }) => turns.length > 0);
  return (
    <Card label="The model playing" gap={8} h="100%">
      <Group gap="xs" wrap="nowrap">
        <Loader size="xs" aria-hidden />
        <Text component="h2" size="sm" fw={600} mr="auto" truncate>
          {task ? `Rollout ${rollouts.indexOf(shown) + 1}, task ${task.position + 1}` : 'Starting'}
        </Text>
        <Select
          aria-label="Rollout shown"
          options={[
            ['', 'Follow'],
            ...rollouts.map((_, index) => [`${index + 1}`, `Rollout ${index + 1}`] as const),
          ]}
          value={chosen}
          onChange={setChosen}
        />
      </Group>
      <Hint mih="1lh">{waiting && <Elapsed {...waiting} />}</Hint>
      {task && (
        <div className="scrolls" style={{ flex: 1.5 }} tabIndex={0} role="group" aria-label="Board">
          <BoardView environment={shown.environment} episode={task} turn={task.turns.length - 1} />
        </div>
      )}
      {latest ? <Transcript episode={latest} /> : <Hint flex={1}>Waiting for the first reply.</Hint>}
    </Card>
  );
}
