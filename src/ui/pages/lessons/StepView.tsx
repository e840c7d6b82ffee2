import { Anchor, Box, Button, Group, Stack } from '@mantine/core';
import { useEffect, useRef, type ReactNode } from 'react';
import { writeLink } from '../../../training/config/link';
import {
  ExperimentProgress,
  LiveLabel,
  RecordedLabel,
  RecordingFault,
} from '../../components/comparison/status';
import { goTo } from '../../shell/route';
import { Glossed } from '../../components/glossary/Glossed';
import layout from '../../components/Layout.module.css';
import { Deferred } from '../../components/Deferred';
import { SmallButton } from '../../components/controls/buttons';
import { Explanation } from './Explanation';
import { keepPlace, markFinished, stepKey, useWork } from './keeping/progress';
import { stepAddress } from './keeping/shelf';
import type { StepProps } from './LessonMenu';
import classes from './Lessons.module.css';
import { StepForm } from './StepForm';
import { StepHeading } from './StepHeading';
import type { Step } from './format/lesson';
import { useStep, type StepState } from './useStep';
import { BeforeRun } from './views/BeforeRun';
import { StepResults } from './views/StepResults';

/** Where the runs on screen come from. A step with no recording has only live ones, and need not say so. */
function Source({ state, step }: { state: StepState; step: Step }): ReactNode {
  const { experiment, recording, showsRecording, started } = state;
  if (!started || !step.base) return null;
  if (showsRecording) return <RecordedLabel runs={state.shown} />;
  return recording.exists ? (
    <LiveLabel experiment={experiment} />
  ) : (
    <ExperimentProgress experiment={experiment} />
  );
}

export function StepView({ shelved, index, embedded }: StepProps): ReactNode {
  const { name, lesson } = shelved;
  const step = lesson.steps[index];
  const key = stepKey(name, index);
  const state = useStep(key, step);
  const { experiment, recording, showsRecording, base, loaded, started, finding } = state;
  const { prediction } = useWork(key);
  useEffect(() => keepPlace(name, index), [name, index]);

  // The result of a Run takes the focus, unless the learner has gone on to type something.
  const explanation = useRef<HTMLElement>(null);
  const awaitsResult = useRef(false);
  useEffect(() => {
    if (!finding || !awaitsResult.current) return;
    awaitsResult.current = false;
    if (!document.activeElement?.matches('input[inputmode], textarea')) explanation.current?.focus();
  }, [finding]);
  const awaiting = (act: () => void) => (): void => {
    awaitsResult.current = true;
    act();
  };

  const isLast = index + 1 === lesson.steps.length;
  const moveTo = (to: number): void => void (location.hash = stepAddress(shelved, to, embedded));
  const finish = (): void => {
    markFinished(name);
    goTo('lessons');
  };
  const shown = state.shown.results.at(-1)?.[0].config;

  return (
    <Box className={layout.lab} style={{ '--side': '27rem' }}>
      <Stack component="section" aria-label="Lesson" className={layout.setup} gap="sm" p="md">
        <StepHeading shelved={shelved} index={index} embedded={embedded} />
        <Glossed paragraphs={[step.text]} size="sm" className={classes.prose} />
        <StepForm
          step={step}
          workKey={key}
          base={base}
          started={started}
          busy={(experiment.running && !showsRecording) || !loaded}
          onRun={awaiting(state.run)}
          onShowRecording={recording.exists ? awaiting(state.showRecording) : undefined}
        />
      </Stack>
      <div className={layout.stage}>
        {recording.error && <RecordingFault error={recording.error} canTrain />}
        <Source state={state} step={step} />
        {finding && (
          <Explanation ref={explanation} step={step} workKey={key} finding={finding}>
            <Group gap="xs">
              {!(isLast && embedded) && (
                <Button size="xs" onClick={isLast ? finish : () => moveTo(index + 1)}>
                  {isLast ? 'Finish the lesson' : 'Next step'}
                </Button>
              )}
              {index > 0 && <SmallButton onClick={() => moveTo(index - 1)}>Previous step</SmallButton>}
              {shown && (
                <Anchor
                  size="sm"
                  ml="xs"
                  href={`#/lab?${writeLink({ config: shown, hidden: [] })}`}
                  target={embedded ? '_blank' : undefined}
                >
                  Open this setup in the Lab
                </Anchor>
              )}
            </Group>
          </Explanation>
        )}
        <Deferred>
          {started ? (
            // A chart redraws a little late, and must not keep a recording's curves under the label "Live".
            <StepResults key={String(showsRecording)} step={step} state={state} />
          ) : (
            loaded && <BeforeRun step={step} recording={recording} predicted={prediction !== undefined} />
          )}
        </Deferred>
      </div>
    </Box>
  );
}
