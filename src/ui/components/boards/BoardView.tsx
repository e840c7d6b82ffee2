import type { ReactNode } from 'react';
import type { Episode } from '../../../core/rollout';
import { Deferred } from '../Deferred';
import { COD_BOARDS } from './cod';
import { PROBE_BOARDS } from './probes';
import { SPADER_BOARDS } from './spader';
import { T3_BOARDS } from './t3';

const BOARDS = new Map(Object.entries({ ...COD_BOARDS, ...SPADER_BOARDS, ...T3_BOARDS, ...PROBE_BOARDS }));

interface Props {
  environment?: string;
  episode: Episode;
  /** The last turn played, or −1 before the first. */
  turn: number;
}

/** The environment's board, or its text where it has none. */
export function BoardView({ environment = '', episode, turn }: Props): ReactNode {
  const Board = BOARDS.get(environment);
  const board = turn < 0 ? episode.board : episode.turns[turn]?.board;
  if (!Board || board === undefined)
    return <p className="verbatim">{episode.turns[turn + 1]?.observation ?? episode.closing}</p>;
  return (
    <Deferred>
      <Board episode={episode} turn={turn} board={board as never} />
    </Deferred>
  );
}
