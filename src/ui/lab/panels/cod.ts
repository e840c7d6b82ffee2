import type { Panel } from './panel';

export const COD_PANELS: Panel[] = [];
