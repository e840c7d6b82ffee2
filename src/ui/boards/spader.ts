import type { Boards } from './board';

export const SPADER_BOARDS: Boards = {};
