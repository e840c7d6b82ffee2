/** An experiment is a table: each arm is a way to train or to play, and gives named figures for one seed. */
import type { Changes } from '../../training/config/edit';
import type { Config } from '../../training/config/schema';
import type { Evaluation } from '../../training/evaluate';
import type { TrainedRun } from '../../training/loop';
import { presetConfig } from '../../training/presets';
import { trainToOutcome } from '../outcome';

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

export function mapValues<From, To>(
  record: Record<string, From>,
  change: (value: From) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value)]));
}

/** The evaluation at the end of a run, for an arm that needs neither its weights nor its baselines. */
export function finalEvaluation(memo: Memo, preset: string, changes: Changes): Promise<Evaluation> {
  const config = presetConfig(preset, changes);
  return memo.value(['final', config], async () => (await trainToOutcome({ config }, 1, false)).after);
}
