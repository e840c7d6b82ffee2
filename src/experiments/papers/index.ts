import { BLANKS_EXPERIMENTS } from './blanks';
import { COD_EXPERIMENTS } from './cod';
import type { Experiment } from './experiment';
import { ISLAND_EXPERIMENTS } from './island';
import { LANGUAGE_T3_EXPERIMENTS } from './languageCuts';
import { RACES } from './races';
import { SPADER_EXPERIMENTS } from './spader';
import { T3_EXPERIMENTS } from './t3';
import { TRAP_EXPERIMENTS } from './traps';

/** Everything that the results file holds. The script runs these, and so does the Claims page. */
export const EXPERIMENTS: Record<string, Experiment> = {
  ...COD_EXPERIMENTS,
  ...BLANKS_EXPERIMENTS,
  ...SPADER_EXPERIMENTS,
  ...ISLAND_EXPERIMENTS,
  ...TRAP_EXPERIMENTS,
  ...T3_EXPERIMENTS,
  ...LANGUAGE_T3_EXPERIMENTS,
  ...RACES,
};
