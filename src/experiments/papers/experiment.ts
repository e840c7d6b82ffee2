/** An experiment is a table: each arm is a way to train or to play, and gives named figures for one seed. */
import type { Config } from '../../training/config/schema';
import type { TrainedRun } from '../../training/loop';

/** Keeps finished work, which arms share: on disk for the script, and in memory for the page. */
export interface Memo {
  /** For any result that is plain JSON. The key must hold all that it depends on. */
  value<Result>(key: unknown[], make: () => Promise<Result>): Promise<Result>;
  run(config: Config): Promise<TrainedRun>;
}

/** Null is a target that was never reached, or a figure that this arm does not have. */
export type Figures = Record<string, number | null>;

export type Arm = (seed: number, memo: Memo) => Promise<Figures>;

/** The method comes first, and its controls follow. */
export type Experiment = Record<string, Arm>;
