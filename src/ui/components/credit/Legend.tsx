import type { ReactNode } from 'react';
import { NEGATIVE, POSITIVE } from '../colours';
import { signed } from '../format';
import classes from './CreditMap.module.css';

interface Props {
  quantity: string;
  reach: number;
  /** The marks that the map uses, each with its meaning. */
  marks: string[];
}

export function Legend({ quantity, reach, marks }: Props): ReactNode {
  return (
    <div className={`numeric ${classes.legend}`}>
      <span>
        {quantity[0].toUpperCase() + quantity.slice(1)} {signed(-reach)}
        <span
          className={classes.scale}
          style={{ background: `linear-gradient(to right in oklab, ${NEGATIVE}, var(--inset), ${POSITIVE})` }}
        />
        {signed(reach)}
      </span>
      {marks.map((mark) => (
        <span key={mark}>{mark}</span>
      ))}
    </div>
  );
}
