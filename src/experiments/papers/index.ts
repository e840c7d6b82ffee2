import { BLANKS_EXPERIMENTS } from './blanks';
import { COD_EXPERIMENTS } from './cod';
import type { Experiment } from './experiment';
import { LANGUAGE_T3_EXPERIMENTS } from './languageCuts';
import { RACES } from './races';
import { SPADER_EXPERIMENTS } from './spader';
import { T3_EXPERIMENTS } from './t3';

/** Everything that the results file holds. The script runs these, and so does the Claims page. */
export const EXPERIMENTS: Record<string, Experiment> = {
  ...COD_EXPERIMENTS,
  'lm-notes': BLANKS_EXPERIMENTS['lm-notes'],
  ...SPADER_EXPERIMENTS,
  ...T3_EXPERIMENTS,
  ...LANGUAGE_T3_EXPERIMENTS,
  ...RACES,
};
