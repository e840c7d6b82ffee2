import { Flex, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { maximum, range, ratio } from '../../../../core/math';
import type { InquiryBoard } from '../../../../envs/inquiry/game';
import { fixed } from '../../format';
import type { BoardProps } from '../board';
import classes from './Inquiry.module.css';

export type InquiryProps<Picture> = BoardProps<InquiryBoard<Picture>>;

interface Props extends InquiryProps<unknown> {
  /** What the trail measures. */
  measure: string;
  /** For a measure from 0 to 1 that varies little, so that its bars do not start at 0. */
  fraction?: boolean;
  children: ReactNode;
}

const FEWEST_SLOTS = 10;
const MOST_LABELS = 15;

/** What the T3 boards share: the task's picture, and below it one bar a turn for its measure of progress. */
export function Frame({ episode, board: { trail, answer }, measure, fraction, children }: Props): ReactNode {
  const values = trail.map((point) => point.measure);
  const [low, high] = fraction ? [Math.min(0.7, ...values), 1] : [0, maximum(values)];
  const write = (value: number): string => (fraction ? fixed(value) : String(value));
  const slots = Math.max(FEWEST_SLOTS, episode.turns.length, trail.length);
  const cutSlot = episode.cut && episode.cut.turn + 1;
  const wasCut = cutSlot !== undefined && cutSlot < trail.length;
  const stalled = trail.at(-1)!.stalled;
  const state = answer
    ? `Answered: reward ${fixed(answer.reward)}`
    : wasCut
      ? 'Cut here'
      : stalled
        ? 'Stalled'
        : '';

  return (
    <Stack className={`numeric ${classes.frame}`} gap={8} h="100%" fz="xs">
      <Stack className="scrolls wraps" gap={8} tabIndex={0} role="group" aria-label="Hypotheses">
        {children}
      </Stack>
      <Stack gap={0} flex="0 0 27%" mih={76} mah={144}>
        <Flex component="p" justify="space-between" gap={8}>
          <span className="muted">{measure} by turn; hatched is a stall</span>
          <b>{state}</b>
        </Flex>
        <div
          className={classes.trail}
          role="img"
          aria-label={`${measure}: ${trail.map((point) => write(point.measure) + (point.stalled ? ' (stall)' : '')).join(', ')}`}
        >
          {range(slots).map((slot) => (
            <div key={slot} data-cut={(wasCut && slot === cutSlot) || undefined}>
              {slot < trail.length && (
                <>
                  {slots <= MOST_LABELS && write(values[slot])}
                  <i
                    data-stalled={trail[slot].stalled || undefined}
                    style={{ flexGrow: ratio(values[slot] - low, high - low) }}
                  />
                </>
              )}
            </div>
          ))}
        </div>
      </Stack>
    </Stack>
  );
}
