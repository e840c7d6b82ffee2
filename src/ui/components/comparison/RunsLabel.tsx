import { Alert, Badge, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Compared, Experiment } from './experiment';
import { ExperimentProgress } from './ExperimentProgress';

const seedsOf = ({ results: [{ length }] }: Compared): string =>
  length === 1 ? 'seed 1' : `seeds 1 to ${length}`;

export function RecordedLabel({ runs }: { runs: Compared }): ReactNode {
  return (
    <Group gap="sm" wrap="nowrap" mih="1.875rem" role="status" aria-label="Source of the runs">
      <Badge variant="default" flex="none">
        Recorded
      </Badge>
      <Text size="xs" c="dimmed">
        Trained ahead of time, on {seedsOf(runs)}.
      </Text>
    </Group>
  );
}

export function LiveLabel({ experiment }: { experiment: Experiment }): ReactNode {
  return (
    <Group gap="sm" wrap="nowrap" align="start">
      <Badge flex="none" mt="0.3rem" role="status" aria-label="Source of the runs">
        Live
      </Badge>
      <div style={{ flex: 1, minWidth: 0 }}>
        <ExperimentProgress experiment={experiment} />
      </div>
    </Group>
  );
}

export function RecordingFault({ error }: { error: string }): ReactNode {
  return (
    <Alert color="red" title="The recorded run could not be opened">
      {error} Reload the page to try again, or train it live.
    </Alert>
  );
}
