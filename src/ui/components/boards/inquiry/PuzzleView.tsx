import { Flex } from '@mantine/core';
import type { ReactNode } from 'react';
import type { PuzzlePicture } from '../../../../envs/puzzles/game';
import { Frame, type InquiryProps } from './Frame';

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
            <span className="muted">Explanation: </span>
            {answer.text || 'None.'}
          </p>
          <p>
            <span className="muted">Solution: </span>
            {bottom}
          </p>
        </>
      ) : (
        <ol>
          {rulings.slice(-LATEST_SHOWN).map(({ question, verdict }, index) => (
            <Flex key={index} component="li" justify="space-between" gap={8}>
              {question}
              <b style={{ color: COLOURS[verdict], flex: 'none' }}>{verdict}</b>
            </Flex>
          ))}
        </ol>
      )}
    </Frame>
  );
}
