import { lazy } from 'react';
import type { Boards } from './board';

export const T3_BOARDS: Boards = {
  circuits: lazy(() => import('./inquiry/CircuitsView')),
  numbers: lazy(() => import('./inquiry/NumbersView')),
  preferences: lazy(() => import('./inquiry/ViewerView')),
  movies: lazy(() => import('./inquiry/ViewerView')),
  puzzles: lazy(() => import('./inquiry/PuzzleView')),
  faults: lazy(() => import('./inquiry/FaultsView')),
};
