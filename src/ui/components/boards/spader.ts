import { lazy } from 'react';
import type { Boards } from './board';

export const SPADER_BOARDS: Boards = {
  search: lazy(() => import('./search/SearchView')),
  island: lazy(() => import('./search/IslandView')),
};
