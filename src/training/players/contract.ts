/** What the loop asks of whoever plays a run. */
import type { QueuedCredit } from '../../algorithms/advantages/credit';
import type { PlayedBatch } from '../../rollouts/batch';
import type { Runner } from '../../rollouts/runner';
import type { GroupSpec, Networks } from '../../rollouts/spec';
import type { Tally } from '../../rollouts/tally';
import type { PolicyState } from '../checkpoint';
import type { Optimisation } from '../learner/learn';
import type { Run } from '../run';

export interface RunPlayer<State, Batch extends PlayedBatch = PlayedBatch> {
  readonly runner: Runner;
  /** The groups whose ids are in `shown` must come back whole, with their text. */
  play(specs: GroupSpec[], shown: string[]): Promise<Batch>;
  /** Plays without recording. Dynamic sampling needs it, and needs `play` to repeat those groups exactly. */
  tally?(specs: GroupSpec[]): Promise<Tally[]>;
  /** One update, on a batch from its own `play`. A player that cannot learn has none. After a failure it is as it was. */
  learn?(batch: Batch, credit: QueuedCredit): Promise<Optimisation>;
  /** The weights that play the next batch, where a sample can keep them to be forked later. */
  readonly networks?: Networks;
  /** Plain data that it can be restored from: its weights and its optimiser's state, or their name on a server. */
  save(): State | Promise<State>;
}

export type Evaluations = Required<Pick<Run, 'random' | 'before' | 'after'>>;

/** It owns its weights and its optimiser's state, wherever they are. The loop never sees them. */
export interface TrainablePolicy<
  State = PolicyState,
  Batch extends PlayedBatch = PlayedBatch,
> extends RunPlayer<State, Batch> {
  learn(batch: Batch, credit: QueuedCredit): Promise<Optimisation>;
  evaluate(): Promise<Evaluations>;
}
