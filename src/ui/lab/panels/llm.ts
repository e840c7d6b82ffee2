import type { Panel } from './panel';

export const LLM_PANELS: Panel[] = [];
