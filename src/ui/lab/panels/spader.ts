import type { Panel } from './panel';

export const SPADER_PANELS: Panel[] = [];
