import { Stack, Text } from '@mantine/core';
import { lazy, useEffect, useState, type ReactNode } from 'react';
import type { Group } from '../../../../core/rollout';
import { configure } from '../../../../training/config/edit';
import type { Config } from '../../../../training/config/schema';
import { Trainer } from '../../../../workers/trainer';
import { Playback } from '../../../components/boards/Playback';
import { Empty } from '../../../components/Empty';
import type { Step } from '../format/lesson';
import classes from '../Lessons.module.css';

const Recorded = lazy(() => import('./Recorded'));

/** Without it the board says what the task is, and Run reports whatever went wrong. */
function usePreview(config: Config): Group | undefined {
  const [group, setGroup] = useState<Group>();
  useEffect(() => {
    const trainer = new Trainer({ backend: 'wasm', workers: 0 });
    const setup = { config };
    void trainer
      .run(setup, (learner) => learner.initial())
      .then((checkpoint) => trainer.runAt(setup, checkpoint, (learner) => learner.preview()))
      .then((played) => setGroup(played.group))
      .catch(() => undefined)
      .finally(() => trainer.close());
    return () => trainer.close();
  }, [config]);
  return group;
}

function Untrained({ step }: { step: Step }): ReactNode {
  const [config] = useState(() => configure(step.base!, step.variants[0].changes));
  return <Playback run={{ config, history: [], samples: [] }} preview={usePreview(config)} live={false} />;
}

/** The untrained agent at its task, so that there is something to predict about. */
export function BeforeRun({ step, predicted }: { step: Step; predicted: boolean }): ReactNode {
  const button = step.base ? 'Run' : '“Show the answer”';
  const prompt = predicted ? `Now press ${button}.` : `Make a prediction first, then press ${button}.`;
  if (step.before)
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
    <Stack gap="xs" className={classes.preview}>
      <Text size="sm" c="dimmed" ta="center">
        This is the agent before training. {prompt}
      </Text>
      <div>
        <Untrained step={step} />
      </div>
    </Stack>
  );
}
