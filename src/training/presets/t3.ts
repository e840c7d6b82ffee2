import type { Preset } from './preset';

export const T3_PRESETS = {} satisfies Record<string, Preset>;
