import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { range, sum } from '../../../../core/math';
import { ACTION_NAMES } from '../../../../envs/probes/probe';
import type { ProbeBoard } from '../../../../envs/probes/world';
import { signed } from '../../format';
import type { BoardProps } from '../board';
import classes from './ProbeView.module.css';

const MARKS = { right: '✓', wrong: '✗', idle: '' };
const TINTS = { right: 'good', wrong: 'bad', idle: '' };

/** One tile a turn: the action taken, whether it mattered, and what the turn paid. */
export default function ProbeView({ board: { horizon, status, moves } }: BoardProps<ProbeBoard>): ReactNode {
  return (
    <Stack className={`numeric ${classes.probe}`} gap={6} fz="xs">
      <ol className="chips" aria-label="Turns">
        {range(horizon).map((turn) => {
          const { action, verdict, paid } = moves[turn] ?? {};
          return (
            <li key={turn} data-verdict={verdict} className={TINTS[verdict]}>
              {verdict ? (
                `${ACTION_NAMES[action]}${MARKS[verdict]}`
              ) : (
                <small className="muted">{turn + 1}</small>
              )}
              {paid ? <small>{signed(paid)}</small> : null}
            </li>
          );
        })}
      </ol>
      <p>
        <b>{status}</b> Paid so far: {signed(sum(moves.map(({ paid }) => paid)))}
      </p>
      <p className="muted">
        ✓ was right, ✗ was wrong, and the rest made no difference. The agent sees none of these marks.
      </p>
    </Stack>
  );
}
