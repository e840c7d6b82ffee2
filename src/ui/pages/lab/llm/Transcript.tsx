import { Fragment, type ReactNode } from 'react';
import type { Episode } from '../../../../core/rollout';
import classes from './Transcript.module.css';

interface Props {
  episode: Pick<Episode, 'turns' | 'closing'>;
  /** The observation that has had no reply yet. */
  next?: string;
  /** Otherwise it stays scrolled to its newest turn. */
  fromStart?: boolean;
}

/** An episode as a dialogue. */
export function Transcript({ episode, next, fromStart }: Props): ReactNode {
  const last = next ?? episode.closing;
  return (
    <div
      className={classes.scroller}
      style={fromStart ? { flexDirection: 'column' } : undefined}
      role="log"
      aria-label="Transcript"
      tabIndex={0}
    >
      <div className={classes.turns}>
        {episode.turns.map(({ observation, action }, index) => (
          <Fragment key={index}>
            <p className={`verbatim ${classes.seen}`}>{observation}</p>
            <p className={`verbatim ${classes.said}`}>{action || '(no reply)'}</p>
          </Fragment>
        ))}
        {last && <p className={`verbatim ${classes.seen}`}>{last}</p>}
      </div>
    </div>
  );
}
