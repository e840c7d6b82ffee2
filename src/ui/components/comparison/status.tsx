import { Alert, Badge, Group, Progress, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { plural } from '../../../core/format';
import { Hint } from '../blocks';
import { SmallButton } from '../controls/buttons';
import { isComplete, type Compared, type Experiment } from './experiment';
import { progressOf } from './runVariants';

const seedsOf = ({ results: [{ length }] }: Compared): string =>
  length === 1 ? 'seed 1' : `seeds 1 to ${length}`;

export function RecordedLabel({ runs }: { runs: Compared }): ReactNode {
  return (
    <Group gap="sm" wrap="nowrap" mih="1.875rem" role="status" aria-label="Source of the runs">
      <Badge variant="default" flex="none">
        Recorded
      </Badge>
      <Hint>Trained ahead of time, on {seedsOf(runs)}.</Hint>
    </Group>
  );
}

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

export function RecordingFault({ error, canTrain }: { error: string; canTrain?: boolean }): ReactNode {
  return (
    <Alert color="red" title="The recorded run could not be opened">
      {error} Reload the page to try again{canTrain && ', or train it live'}.
    </Alert>
  );
}
