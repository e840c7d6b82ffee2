import { Alert, Group, Progress, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { plural } from '../format';
import { SmallButton } from '../controls/buttons';
import { isComplete, type Experiment } from './experiment';
import { progressOf } from './runVariants';

/** Progress with Cancel, or Continue after a cancel. */
export function ExperimentProgress({ experiment }: { experiment: Experiment }): ReactNode {
  const { tuning, running, error, cancel, resume } = experiment;
  const results = tuning ?? experiment.results;
  if (results.length === 0) return null;
  const runs = results.flat();
  const complete = isComplete(experiment.results);
  return (
    <>
      <Group gap="sm" wrap="nowrap" mih="1.875rem">
        <Text size="xs" fw={600} role="status" aria-label="Experiment status" className="numeric" flex="none">
          {running ? (tuning ? 'Choosing learning rates' : 'Running') : complete ? 'Finished' : 'Stopped'}:{' '}
          {runs.filter((run) => run.after).length} of {plural(runs.length, 'run')}
        </Text>
        <Progress flex={1} size="sm" value={100 * progressOf(results)} aria-label="Experiment progress" />
        {!complete && (
          <SmallButton flex="none" onClick={running ? cancel : resume}>
            {running ? 'Cancel' : 'Continue'}
          </SmallButton>
        )}
      </Group>
      {error && (
        <Alert color="red" title="The runs stopped">
          {error} What had finished is kept.
        </Alert>
      )}
    </>
  );
}
