import type { Run } from '../../../../training/run';
import type { Reported } from '../format/views';

/** A view of the first variant's first seed, once that has finished. */
export interface RunViewProps {
  run: Run;
  /** Those of every variant, by seed. Some may be unfinished. */
  runs: Map<string, Run[]>;
  /** What this view measured on this run before, if it has. */
  reported: Reported;
  onReport(reported: Reported): void;
}
