import type { ReactNode } from 'react';
import type { Decision } from '../../../core/rollout';
import { plural } from '../format';
import classes from './TurnDetail.module.css';

const LIKELIEST = 5;

/** For each decision of a turn, the likeliest candidates and the one that was drawn. */
export function Probabilities({ decisions }: { decisions: Decision[] }): ReactNode {
  return (
    <div
      className={`numeric ${classes.decisions}`}
      role="region"
      aria-label="Action probabilities"
      tabIndex={0}
    >
      {decisions.map(({ question, labels, probabilities, choice }, index) => {
        const shown = [...probabilities.keys()]
          .sort((a, b) => probabilities[b] - probabilities[a])
          .filter((candidate, rank) => rank < LIKELIEST || candidate === choice);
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
              <small>and {plural(probabilities.length - shown.length, 'other')}</small>
            )}
          </div>
        );
      })}
    </div>
  );
}
