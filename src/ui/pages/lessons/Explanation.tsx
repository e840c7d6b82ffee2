import { Stack, Text, Textarea } from '@mantine/core';
import type { ReactNode, Ref } from 'react';
import { Hint } from '../../components/blocks';
import { Glossed } from '../../components/glossary/Glossed';
import { labelOf } from './answers';
import type { Finding } from './finding';
import type { Step } from './format/lesson';
import { note, useWork } from './keeping/progress';
import classes from './Lessons.module.css';

interface Props {
  ref: Ref<HTMLElement>;
  step: Step;
  workKey: string;
  finding: Finding;
  children: ReactNode;
}

export function Explanation({ ref, step, workKey, finding, children }: Props): ReactNode {
  const { prediction, words = '' } = useWork(workKey);
  const answer = labelOf(step, finding.answer);
  return (
    <section
      ref={ref}
      tabIndex={-1}
      aria-label="Explanation"
      className={`card ${classes.finding} ${classes.focusable}`}
    >
      <Stack gap="xs" maw="52rem">
        <h2 className={classes.phase}>Explain</h2>
        <div>
          <Text fw={650}>
            {answer === undefined
              ? 'This run bears out none of the options.'
              : `${prediction === finding.answer ? 'As you predicted' : 'Not as you predicted'}. The answer is “${answer}”.`}
          </Text>
          {finding.reason && (
            <Hint size="sm" className="numeric">
              {finding.reason}
            </Hint>
          )}
        </div>
        <Glossed paragraphs={finding.text} size="sm" className={classes.prose} />
        {step.reflect && (
          <Textarea
            label={step.reflect}
            placeholder="Your answer, in your own words"
            rows={2}
            resize="vertical"
            maxLength={5000}
            value={words}
            onChange={(event) => note(workKey, { words: event.currentTarget.value })}
          />
        )}
        {children}
      </Stack>
    </section>
  );
}
