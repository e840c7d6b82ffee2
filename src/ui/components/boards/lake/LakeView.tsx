import { Box, Flex } from '@mantine/core';
import type { ReactNode } from 'react';
import type { LakeBoard } from '../../../../envs/lake/game';
import { DIRECTIONS } from '../../../../envs/lake/map';
import { Hint } from '../../blocks';
import type { BoardProps } from '../board';
import classes from './LakeView.module.css';

export const ARROWS = ['←', '↓', '→', '↑'];

/** The map, and the way that the agent has come. */
export function LakePicture({ board: { map, path } }: { board: LakeBoard }): ReactNode {
  const { side, holes, goal } = map;
  const centre = (cell: number): [number, number] => [(cell % side) + 0.5, Math.floor(cell / side) + 0.5];
  const place = (cell: number): string => `row ${Math.floor(cell / side)}, column ${cell % side}`;
  const player = path[path.length - 1];
  const [x, y] = centre(player);
  return (
    <svg
      viewBox={`0 0 ${side} ${side}`}
      role="img"
      aria-label={`A frozen lake. The agent is at ${place(player)}, and the goal at ${place(goal)}.`}
    >
      {holes.map((isHole, cell) => (
        <g key={cell} transform={`translate(${centre(cell)})`}>
          <rect className={classes.ice} x={-0.47} y={-0.47} width={0.94} height={0.94} rx={0.12} />
          {isHole && <circle className={classes.hole} r={0.33} />}
        </g>
      ))}
      <g transform={`translate(${centre(goal)})`} fill="#0f9d8a">
        <rect x={-0.47} y={-0.47} width={0.94} height={0.94} rx={0.12} />
        <path d="M-.2 .3V-.3h.06l.42 .17l-.42 .17V.3z" fill="#fff" />
      </g>
      <polyline className={classes.trail} points={path.map(centre).join(' ')} />
      {/* The key keeps the agent from sliding across from the previous map. */}
      <circle
        key={`${map.start} ${goal}`}
        className={classes.player}
        r={0.24}
        style={{ transform: `translate(${x}px, ${y}px)` }}
      />
    </svg>
  );
}

export default function LakeView({ board }: BoardProps<LakeBoard>): ReactNode {
  return (
    <Flex className={classes.lake} gap="sm" align="center" justify="center" h="100%" mih="11rem">
      <LakePicture board={board} />
      <Box className="numeric" flex="none" fz="xs" lh={1.7}>
        <Hint lh={1.3}>
          Hidden from
          <br />
          the agent:
        </Hint>
        {board.mapping.map((direction, code) => (
          <div key={code}>
            {code + 1} {ARROWS[direction]} {DIRECTIONS[direction]}
          </div>
        ))}
      </Box>
    </Flex>
  );
}
