import { Anchor, Group, Title } from '@mantine/core';
import { useEffect, useRef, type ReactNode } from 'react';
import { Hint } from '../../components/blocks';
import { stepKey, workIn } from './keeping/progress';
import { stepAddress } from './keeping/shelf';
import { useStored } from './keeping/stored';
import { LessonMenu, type StepProps } from './LessonMenu';
import classes from './Lessons.module.css';

/** Where the learner is, with a link to each step. */
export function StepHeading({ shelved, index, embedded }: StepProps): ReactNode {
  const { name, lesson } = shelved;
  const stored = useStored();
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    scrollTo(0, 0);
    // A slide's frame must not take the keys from its deck before it has been clicked.
    if (document.hasFocus()) heading.current?.focus({ preventScroll: true });
  }, []);
  return (
    <div>
      <Hint>
        {!embedded && (
          <>
            <Anchor href="#/lessons" inherit underline="always">
              Lessons
            </Anchor>
            {' · '}
          </>
        )}
        {lesson.title} · step {index + 1} of {lesson.steps.length}
      </Hint>
      <Group gap="xs" my={8} wrap="nowrap" align="start">
        <Group component="nav" className={classes.steps} gap={4} flex={1} aria-label="Steps">
          {lesson.steps.map((step, at) => {
            const isDone = workIn(stored, stepKey(name, at)).result !== undefined;
            return (
              <a
                key={at}
                href={stepAddress(shelved, at, embedded)}
                title={step.title}
                aria-label={`Step ${at + 1}${isDone ? ', done' : ''}`}
                aria-current={at === index ? 'step' : undefined}
              >
                {at + 1}
                {isDone && ' ✓'}
              </a>
            );
          })}
        </Group>
        <LessonMenu shelved={shelved} index={index} embedded={embedded} />
      </Group>
      <Title ref={heading} tabIndex={-1} order={1} size="h3" className={classes.focusable}>
        {lesson.steps[index].title}
      </Title>
    </div>
  );
}
