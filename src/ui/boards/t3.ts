import type { Boards } from './board';

export const T3_BOARDS: Boards = {};
