import { Button, Group, Progress, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Hint } from '../blocks';
import type { Job } from './job';

interface Props {
  /** With a count, its progress is shown. */
  job: Job & { done?: number; count?: number };
  /** The button's text, and what is counted. */
  action: string;
  unit?: string;
  disabled?: boolean;
  onStart(): void;
  children?: ReactNode;
}

/** Starts a measurement, shows how far it is, and cancels it. */
export function JobBar({ job, action, unit, disabled, onStart, children }: Props): ReactNode {
  const { running, done = 0, count = 0, error } = job;
  return (
    <Group gap="xs" align="flex-end">
      {children}
      <Button
        size="xs"
        variant={running ? 'default' : 'filled'}
        disabled={disabled}
        onClick={running ? job.cancel : onStart}
      >
        {running ? 'Cancel' : action}
      </Button>
      {running && count > 0 && (
        <Progress w="10rem" mb={11} aria-label={action} value={(100 * done) / count} />
      )}
      {unit && done < count && !error && (
        <Hint mb={6} className="numeric">
          {!running && 'Cancelled at '}
          {done} of {count} {unit}
        </Hint>
      )}
      {error && (
        <Text size="sm" c="var(--bad)" role="alert">
          {error}
        </Text>
      )}
    </Group>
  );
}
