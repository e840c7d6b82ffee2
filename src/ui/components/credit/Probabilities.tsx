import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { bestFirst } from '../../../core/lists';
import type { Decision } from '../../../core/rollout';
import { Hint } from '../blocks';
import { plural } from '../format';
import classes from './TurnDetail.module.css';

const LIKELIEST = 5;

/** So many of the likeliest candidates, and the one that was drawn. */
export function likeliest({ probabilities, choice }: Decision, count: number): number[] {
  const ranked = bestFirst([...probabilities.keys()], (candidate) => probabilities[candidate]);
  return ranked.filter((candidate, rank) => rank < count || candidate === choice);
}

/** For each decision of a turn, the likeliest candidates and the one that was drawn. */
export function Probabilities({ decisions }: { decisions: Decision[] }): ReactNode {
  return (
    <Stack
      className={`numeric ${classes.decisions}`}
      gap={8}
      role="region"
      aria-label="Action probabilities"
      tabIndex={0}
    >
      {decisions.map((decision, index) => {
        const { question, labels, probabilities, choice } = decision;
        const shown = likeliest(decision, LIKELIEST);
        return (
          <div key={index}>
            <h4>{question}</h4>
            {shown.map((candidate) => (
              <div
                key={candidate}
                className={classes.candidate}
                data-chosen={candidate === choice || undefined}
                style={{ backgroundSize: `${100 * probabilities[candidate]}% 100%` }}
              >
                <span>
                  {labels[candidate]}
                  {candidate === choice && ' ✓'}
                </span>
                {(100 * probabilities[candidate]).toFixed(1)}%
              </div>
            ))}
            {probabilities.length > shown.length && (
              <Hint fz="0.6875rem">and {plural(probabilities.length - shown.length, 'other')}</Hint>
            )}
          </div>
        );
      })}
    </Stack>
  );
}
