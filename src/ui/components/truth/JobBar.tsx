import { Button, Group, Progress, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Jobs } from './useJobs';

interface Props {
  jobs: Jobs<unknown>;
  /** The button's text, and what the jobs are called. */
  action: string;
  unit: string;
  onStart(): void;
  children?: ReactNode;
}

/** Starts a measurement, shows how far it is, and cancels it. */
export function JobBar({ jobs, action, unit, onStart, children }: Props): ReactNode {
  const { running, done, count, error } = jobs;
  return (
    <Group gap="xs" align="flex-end">
      {children}
      <Button size="xs" variant={running ? 'default' : 'filled'} onClick={running ? jobs.cancel : onStart}>
        {running ? 'Cancel' : action}
      </Button>
      {running && <Progress w="10rem" mb={11} aria-label={action} value={(100 * done) / count} />}
      {done < count && !error && (
        <Text size="xs" c="dimmed" mb={6} className="numeric">
          {!running && 'Cancelled at '}
          {done} of {count} {unit}
        </Text>
      )}
      {error && (
        <Text size="sm" c="var(--bad)" role="alert">
          {error}
        </Text>
      )}
    </Group>
  );
}
