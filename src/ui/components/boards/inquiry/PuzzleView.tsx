import type { ReactNode } from 'react';
import type { PuzzlePicture } from '../../../../envs/puzzles/game';
import { Frame, type InquiryProps } from './Frame';
import classes from './Inquiry.module.css';

const COLOURS = { Yes: 'var(--good)', No: 'var(--bad)', Unknown: 'var(--mantine-color-dimmed)' };
const LATEST_SHOWN = 10;

export default function PuzzleView(props: InquiryProps<PuzzlePicture>): ReactNode {
  const { picture, answer } = props.board;
  const { surface, bottom, rulings } = picture;
  return (
    <Frame {...props} measure="Open leads">
      <p>
        <b>{surface}</b>
      </p>
      {answer ? (
        <>
          <p>
            <span className={classes.muted}>Explanation: </span>
            {answer.text || 'None.'}
          </p>
          <p>
            <span className={classes.muted}>Solution: </span>
            {bottom}
          </p>
        </>
      ) : (
        <ol>
          {rulings.slice(-LATEST_SHOWN).map(({ question, verdict }, index) => (
            <li key={index} className={classes.spread}>
              {question}
              <b style={{ color: COLOURS[verdict], flex: 'none' }}>{verdict}</b>
            </li>
          ))}
        </ol>
      )}
    </Frame>
  );
}
