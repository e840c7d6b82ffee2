import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Finding, Step } from './lesson';
import classes from './Lessons.module.css';

interface Props {
  step: Step;
  prediction: string;
  finding: Finding;
  children: ReactNode;
}

export function Explanation({ step, prediction, finding, children }: Props): ReactNode {
  return (
    <Stack
      component="section"
      aria-label="Explanation"
      aria-live="polite"
      gap="xs"
      p="md"
      className={`card ${classes.finding}`}
    >
      <h2 className={classes.phase}>Explain</h2>
      <Text fw={650}>
        {prediction === finding.answer ? 'As you predicted' : 'Not as you predicted'}.{' '}
        {step.options[finding.answer]}.
        {finding.answer === 'within noise' && prediction !== finding.answer && ' More seeds may show one.'}
      </Text>
      {finding.text.map((paragraph) => (
        <Text key={paragraph} size="sm" maw="52rem">
          {paragraph}
        </Text>
      ))}
      {children}
    </Stack>
  );
}
