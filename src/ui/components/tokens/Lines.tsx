import type { ReactNode } from 'react';
import type { WrittenToken } from '../../../core/rollout';
import type { Line } from './context';
import classes from './Tokens.module.css';

interface Props {
  label: string;
  lines: Line[];
  /** The turn to mark. */
  current?: number;
  draw(token: WrittenToken, turn: number, index: number): ReactNode;
}

/** What the model read, in grey, and what it wrote. */
export function Lines({ label, lines, current, draw }: Props): ReactNode {
  return (
    <div className="inset" role="group" aria-label={label}>
      {lines.map(({ turn, label, read, written }) => (
        <div
          key={turn ?? label}
          className={`labelled ${classes.line}`}
          aria-current={(turn !== undefined && turn === current) || undefined}
        >
          <small className="numeric">{label}</small>
          <div className={classes.tokens}>
            <span className={classes.prompt}>
              {read.map((word, index) => (
                <span key={`read ${index}`} className={classes.read}>
                  {word}
                </span>
              ))}
            </span>
            <span className={classes.reply}>{written.map((token, index) => draw(token, turn!, index))}</span>
          </div>
        </div>
      ))}
    </div>
  );
}
