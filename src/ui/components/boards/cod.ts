import { lazy } from 'react';
import type { Boards } from './board';

export const COD_BOARDS: Boards = {
  lake: lazy(() => import('./lake/LakeView')),
  alchemy: lazy(() => import('./alchemy/AlchemyView')),
  terminal: lazy(() => import('./terminal/TerminalView')),
};
