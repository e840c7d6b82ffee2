import type { Panel } from './panel';

export const T3_PANELS: Panel[] = [];
