import type { ComponentType, ReactNode } from 'react';
import type { Episode } from '../../../core/rollout';
import { PROBES } from '../../../envs/registry';
import { deferred } from '../Deferred';
import type { BoardProps } from './board';

const ProbeView = deferred(() => import('./probe/ProbeView'));

/** By environment. */
const BOARDS: Record<string, ComponentType<BoardProps<never>>> = {
  lake: deferred(() => import('./lake/LakeView')),
  alchemy: deferred(() => import('./alchemy/AlchemyView')),
  terminal: deferred(() => import('./terminal/TerminalView')),
  search: deferred(() => import('./search/SearchView')),
  island: deferred(() => import('./search/IslandView')),
  circuits: deferred(() => import('./inquiry/CircuitsView')),
  numbers: deferred(() => import('./inquiry/NumbersView')),
  preferences: deferred(() => import('./inquiry/ViewerView')),
  movies: deferred(() => import('./inquiry/ViewerView')),
  puzzles: deferred(() => import('./inquiry/PuzzleView')),
  faults: deferred(() => import('./inquiry/FaultsView')),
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
  return <Board episode={episode} turn={turn} board={board as never} />;
}
