import { Fragment, type ReactNode } from 'react';
import type { Episode } from '../../../../core/rollout';
import classes from './Transcript.module.css';

/** An episode as a dialogue. `next` is the observation that has had no reply yet. */
export function Transcript({ episode, next }: { episode: Episode; next?: string }): ReactNode {
  const last = next ?? episode.closing;
  return (
    <div className={classes.scroller} role="log" aria-label="Transcript" tabIndex={0}>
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
