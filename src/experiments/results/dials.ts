/** When a method helps: one dial from no weakness to a strong one, with an experiment at each of its levels. */
import type { Changes } from '../../training/config/edit';

export interface Level {
  /** Such as "Lets go 40% of the time". */
  label: string;
  /** Its experiment in the results file, which has the dial's method and controls as arms. */
  experiment: string;
  /** What turns the dial's preset to this level. */
  changes: Changes;
}

export interface Dial {
  preset: string;
  /** What is turned, as the label of an axis. */
  title: string;
  /** How it is turned, and what the results show, in a few sentences. */
  text: string;
  measure: string;
  method: string;
  controls: string[];
  /** From no weakness to the strongest. */
  levels: Level[];
}
