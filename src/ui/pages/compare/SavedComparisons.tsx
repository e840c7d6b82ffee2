import { Anchor, Button, Group } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { refusalOf } from '../../../core/errors';
import { Card, Hint } from '../../components/blocks';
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
    <Card title="Earlier comparisons" gap={6} label="Earlier comparisons">
      {earlier.map((saved) => (
        <Group key={saved.id} gap="xs">
          <Anchor component="button" size="sm" ta="left" mr="auto" onClick={() => open(saved)}>
            {saved.name}
          </Anchor>
          <Hint>{moment(saved.savedAt)}</Hint>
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
    </Card>
  );
}
