import { lazy, type ComponentType, type ReactNode } from 'react';
import type { Episode } from '../../../core/rollout';
import { PROBES } from '../../../envs/registry';
import { Deferred } from '../Deferred';
import type { BoardProps } from './board';

const ProbeView = lazy(() => import('./probe/ProbeView'));

/** By environment. */
const BOARDS: Record<string, ComponentType<BoardProps<never>>> = {
  lake: lazy(() => import('./lake/LakeView')),
  alchemy: lazy(() => import('./alchemy/AlchemyView')),
  terminal: lazy(() => import('./terminal/TerminalView')),
  search: lazy(() => import('./search/SearchView')),
  island: lazy(() => import('./search/IslandView')),
  circuits: lazy(() => import('./inquiry/CircuitsView')),
  numbers: lazy(() => import('./inquiry/NumbersView')),
  preferences: lazy(() => import('./inquiry/ViewerView')),
  movies: lazy(() => import('./inquiry/ViewerView')),
  puzzles: lazy(() => import('./inquiry/PuzzleView')),
  faults: lazy(() => import('./inquiry/FaultsView')),
  ...Object.fromEntries(Object.keys(PROBES).map((name) => [name, ProbeView])),
};

interface Props {
  environment?: string;
  episode: Episode;
  /** The last turn played, or −1 before the first. */
  turn: number;
}

/** The environment's board, or its text where it has none. */
export function BoardView({ environment = '', episode, turn }: Props): ReactNode {
  const Board = Object.hasOwn(BOARDS, environment) && BOARDS[environment];
  const board = turn < 0 ? episode.board : episode.turns[turn]?.board;
  if (!Board || board === undefined)
    return <p className="verbatim">{episode.turns[turn + 1]?.observation ?? episode.closing}</p>;
  return (
    <Deferred>
      <Board episode={episode} turn={turn} board={board as never} />
    </Deferred>
  );
}
