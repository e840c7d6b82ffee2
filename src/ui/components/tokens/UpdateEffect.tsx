import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { largestSize, sum } from '../../../core/math';
import { tokenAdvantage, type TokenChange, type TurnCredit } from '../../../core/rollout';
import { fixed, plural } from '../format';
import { COLOURINGS, shade } from './colourings';
import { Lines } from './Lines';
import type { Line } from './context';
import classes from './Tokens.module.css';

/** A smaller change in probability does not show in a token's figures. */
const VISIBLE = 0.001;

const moved = ({ before, after }: TokenChange): number => Math.exp(after) - Math.exp(before);
const share = (logProb: number): string => fixed(100 * Math.exp(logProb), 1);

interface Props {
  contexts: Line[][];
  credit: TurnCredit[];
  turn: number;
}

/** The same rollout under the weights before its update and after it. */
export function UpdateEffect({ contexts, credit, turn }: Props): ReactNode {
  const tokens = contexts.flat().flatMap(({ turn, written }) =>
    written.map(({ change }, index) => ({
      change: change!,
      advantage: tokenAdvantage(credit[turn!], index),
    })),
  );
  const reach = Math.max(10 * VISIBLE, largestSize(tokens.map(({ change }) => moved(change))));
  const factor = Math.exp(sum(tokens.map(({ change }) => change.after - change.before)));
  const credited = tokens.filter(
    ({ change, advantage }) => advantage !== 0 && Math.abs(moved(change)) >= VISIBLE,
  );
  const agreeing = credited.filter(({ change, advantage }) => moved(change) * advantage > 0);
  return (
    <Stack gap="xs" style={{ gridColumn: '1 / -1' }}>
      <Text size="sm" role="status" aria-label="What the update did" maw="52rem">
        After the update this rollout is{' '}
        <b>{factor < 0.01 ? factor.toExponential(1) : fixed(factor)} times</b> as likely.{' '}
        {credited.length > 0 &&
          `${plural(credited.length, 'token')} had an advantage and moved by 0.1 points or more, and ${agreeing.length} of them moved the way that it pointed. `}
        Green became likelier, and pink less so. The whole batch and Adam's momentum move the same weights, so
        a token can go against its own advantage.
      </Text>
      {contexts.map((lines) => (
        <Lines
          key={lines[0].label}
          label={`${lines[0].label}, before and after`}
          lines={lines}
          current={turn}
          draw={({ text, change }, _, index) => (
            <span
              key={index}
              className={classes.written}
              style={{ background: shade(COLOURINGS.base, moved(change!), reach) }}
            >
              {text}
              <small className="numeric">
                {share(change!.before)}
                {Math.abs(moved(change!)) >= VISIBLE && ` → ${share(change!.after)}`}%
              </small>
            </span>
          )}
        />
      ))}
    </Stack>
  );
}
