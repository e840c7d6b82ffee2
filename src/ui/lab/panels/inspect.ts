import type { Panel } from './panel';

export const INSPECT_PANELS: Panel[] = [];
