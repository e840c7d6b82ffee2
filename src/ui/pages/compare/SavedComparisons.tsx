import { Anchor, Button, Group, Stack, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { refusalOf } from '../../../core/errors';
import { notify } from '../../shell/notices';
import { database, type SavedComparison } from '../../shell/runs/database';
import { useLiveQuery } from '../../shell/runs/useLiveQuery';
import { moment } from '../../components/format';
import { openComparison, useShown } from './store';

const newestFirst = (): Promise<SavedComparison[]> =>
  database.comparisons.orderBy('savedAt').reverse().toArray();

function open(saved: SavedComparison): void {
  const refusal = refusalOf(() => openComparison(saved));
  if (refusal)
    notify({ topic: 'comparison', tone: 'error', text: `The comparison was not opened. ${refusal}` });
}

export function SavedComparisons(): ReactNode {
  const currentId = useShown().id;
  const earlier = useLiveQuery(newestFirst).rows?.filter(({ id }) => id !== currentId);
  const [doomed, setDoomed] = useState<string>();
  if (!earlier?.length) return null;
  return (
    <Stack component="section" className="card" gap={6} aria-label="Earlier comparisons">
      <h2 className="card-title">Earlier comparisons</h2>
      {earlier.map((saved) => (
        <Group key={saved.id} gap="xs">
          <Anchor component="button" size="sm" ta="left" mr="auto" onClick={() => open(saved)}>
            {saved.name}
          </Anchor>
          <Text size="xs" c="dimmed">
            {moment(saved.savedAt)}
          </Text>
          <Button
            size="compact-xs"
            color="red.9"
            variant={doomed === saved.id ? 'filled' : 'default'}
            onBlur={() => setDoomed(undefined)}
            onClick={() => {
              if (doomed === saved.id) void database.comparisons.delete(saved.id);
              else setDoomed(saved.id);
            }}
          >
            {doomed === saved.id ? 'Delete for good' : 'Delete'}
          </Button>
        </Group>
      ))}
    </Stack>
  );
}
