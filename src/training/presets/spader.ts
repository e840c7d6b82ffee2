import type { Preset } from './preset';

export const SPADER_PRESETS = {} satisfies Record<string, Preset>;
