import type { ReactNode } from 'react';
import { SECRETS_SHOWN, type NumbersPicture } from '../../../../envs/numbers/game';
import { spaceOf, writeMatch } from '../../../../envs/numbers/space';
import { whole } from '../../format';
import { Frame, type InquiryProps } from './Frame';
import classes from './Inquiry.module.css';

export default function NumbersView(props: InquiryProps<NumbersPicture>): ReactNode {
  const { secret, guesses, survivors } = props.board.picture;
  const { secrets } = spaceOf(props.board.picture);
  const listed = secrets.length <= SECRETS_SHOWN ? secrets : survivors;
  const notShown = props.board.trail.at(-1)!.measure - survivors.length;
  return (
    <Frame {...props} measure="Numbers left">
      <p className="muted">
        Guesses. A counts digits in place, and B misplaced ones. Dashed: already ruled out.
      </p>
      <ol className={`chips ${classes.chips}`}>
        {guesses.map((result, index) => (
          <li key={index} data-stalled={result.ruledOut || undefined}>
            <b>{result.guess}</b> {writeMatch(result)}
          </li>
        ))}
      </ol>
      <p className="muted">Numbers that fit every reply. The secret, hidden from the agent, is {secret}.</p>
      <ul className={`chips ${classes.chips}`}>
        {listed.map((number) => (
          <li
            key={number}
            data-truth={number === secret || undefined}
            data-fits={survivors.includes(number) || undefined}
            data-out={!survivors.includes(number) || undefined}
          >
            {number}
          </li>
        ))}
        {notShown > 0 && <li>+{whole(notShown)} more</li>}
      </ul>
    </Frame>
  );
}
