import { Box } from '@mantine/core';
import { lazy, useState, type ReactNode } from 'react';
import { turnsOf } from '../../../../core/rollout';
import { configure } from '../../../../training/config/edit';
import type { Config } from '../../../../training/config/schema';
import type { Sample } from '../../../../training/run';
import { Trainer } from '../../../../workers/trainer';
import { Empty, Hint } from '../../../components/blocks';
import { Playback } from '../../../components/boards/Playback';
import type { Recording } from '../../../components/comparison/recordings';
import { useAnswer } from '../../../components/useAnswer';
import type { Step } from '../format/lesson';

const Recorded = lazy(() => import('./Recorded'));
const Reader = lazy(() => import('../../../components/tokens/Reader'));

/** Without it the board says what the task is, and Run reports whatever went wrong. */
async function previewOf(config: Config, signal: AbortSignal): Promise<Sample> {
  const trainer = new Trainer({ backend: 'wasm', workers: 0 });
  signal.addEventListener('abort', () => trainer.close());
  const { group, scored } = await trainer
    .run({ config }, (learner) => learner.initial())
    .then((checkpoint) => trainer.runAt({ config }, checkpoint, (learner) => learner.preview()))
    .finally(() => trainer.close());
  const uncredited = group.rollouts.map((one) => turnsOf(one).map(() => ({ advantage: 0, terms: {} })));
  return { update: 1, group, credit: scored?.credit ?? uncredited };
}

/** `sample` is absent until it has been played or fetched. */
function Untrained({ step, sample }: { step: Step; sample?: Sample }): ReactNode {
  if (step.before === 'transcript')
    return sample && <Reader title="What the model read and wrote" samples={[sample]} />;
  return (
    <Box w="min(100%, 30rem)" h="30rem" mx="auto">
      <Playback run={{ config: step.base!, history: [], samples: [] }} preview={sample?.group} live={false} />
    </Box>
  );
}

function PlayedNow({ step }: { step: Step }): ReactNode {
  const [config] = useState(() => configure(step.base!, step.variants[0].changes));
  const { value } = useAnswer((signal) => previewOf(config, signal), [config]);
  return <Untrained step={{ ...step, base: config }} sample={value} />;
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
        <Hint size="sm">{prompt}</Hint>
        <Recorded view={step.before} />
      </>
    );
  if (!step.base)
    return (
      <Empty className="card" h="16rem">
        {prompt}
      </Empty>
    );
  return (
    <>
      <Hint size="sm" ta="center">
        This is {recording.exists && 'a recording of '}the agent before training. {prompt}
      </Hint>
      {recording.exists ? (
        <Untrained step={step} sample={recording.runs?.results[0][0].samples[0]} />
      ) : (
        <PlayedNow step={step} />
      )}
    </>
  );
}
