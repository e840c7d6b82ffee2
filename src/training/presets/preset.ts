import type { ConfigInput } from '../config/schema';

/** A paper's method as a plain config: one part per stage. */
export interface Preset {
  paper: 'CoD' | 'SPADER' | 'T3' | 'Probe' | 'Yours';
  title: string;
  /** What to watch for, in a sentence. */
  summary: string;
  /** Where it departs from the paper, and why. */
  departure?: string;
  settings: Omit<ConfigInput, 'preset'>;
}
