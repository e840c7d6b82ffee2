import { Text } from '@mantine/core';
import { lazy, useEffect, useState, type ReactNode } from 'react';
import { turnsOf } from '../../../../core/rollout';
import { configure } from '../../../../training/config/edit';
import type { Config } from '../../../../training/config/schema';
import type { Sample } from '../../../../training/run';
import { Trainer } from '../../../../workers/trainer';
import { Playback } from '../../../components/boards/Playback';
import type { Recording } from '../../../components/comparison/recordings';
import { Empty } from '../../../components/Empty';
import type { Step } from '../format/lesson';
import classes from '../Lessons.module.css';

const Recorded = lazy(() => import('./Recorded'));
const Reader = lazy(() => import('../../../components/tokens/Reader'));

/** Without it the board says what the task is, and Run reports whatever went wrong. */
function usePreview(config: Config): Sample | undefined {
  const [sample, setSample] = useState<Sample>();
  useEffect(() => {
    const trainer = new Trainer({ backend: 'wasm', workers: 0 });
    const setup = { config };
    void trainer
      .run(setup, (learner) => learner.initial())
      .then((checkpoint) => trainer.runAt(setup, checkpoint, (learner) => learner.preview()))
      .then(({ group, scored }) => {
        const uncredited = group.rollouts.map((one) => turnsOf(one).map(() => ({ advantage: 0, terms: {} })));
        setSample({ update: 1, group, credit: scored?.credit ?? uncredited });
      })
      .catch(() => undefined)
      .finally(() => trainer.close());
    return () => trainer.close();
  }, [config]);
  return sample;
}

interface UntrainedProps {
  step: Step;
  /** Absent until it has been played or fetched. */
  sample?: Sample;
}

function Untrained({ step, sample }: UntrainedProps): ReactNode {
  if (step.before === 'transcript')
    return sample && <Reader title="What the model read and wrote" samples={[sample]} />;
  return (
    <div className={classes.preview}>
      <Playback run={{ config: step.base!, history: [], samples: [] }} preview={sample?.group} live={false} />
    </div>
  );
}

function PlayedNow({ step }: { step: Step }): ReactNode {
  const [config] = useState(() => configure(step.base!, step.variants[0].changes));
  return <Untrained step={{ ...step, base: config }} sample={usePreview(config)} />;
}

interface Props {
  step: Step;
  recording: Recording;
  predicted: boolean;
}

/** The untrained agent at its task, so that there is something to predict about. */
export function BeforeRun({ step, recording, predicted }: Props): ReactNode {
  const button = recording.exists
    ? '“Show the recorded run” or “Run live”'
    : step.base
      ? 'Run'
      : '“Show the answer”';
  const prompt = predicted ? `Now press ${button}.` : `Make a prediction first, then press ${button}.`;
  if (step.before && step.before !== 'transcript')
    return (
      <>
        <Text size="sm" c="dimmed">
          {prompt}
        </Text>
        <Recorded view={step.before} />
      </>
    );
  if (!step.base)
    return (
      <div className="card" style={{ height: '16rem' }}>
        <Empty>{prompt}</Empty>
      </div>
    );
  return (
    <>
      <Text size="sm" c="dimmed" ta="center">
        This is {recording.exists && 'a recording of '}the agent before training. {prompt}
      </Text>
      {recording.exists ? (
        <Untrained step={step} sample={recording.runs?.results[0][0].samples[0]} />
      ) : (
        <PlayedNow step={step} />
      )}
    </>
  );
}
