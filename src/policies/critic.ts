import { defineFeatures } from '../core/features';
import { RowScorer, type Network } from './network';
import { RowLog } from './rowLog';

export const STATE_FEATURES = defineFeatures('state', {
  confidence: 'How sure the agent is of what is hidden.',
  nearness: 'How close it believes it is to finishing well.',
  elapsed: 'The share of the step limit used.',
  mustAnswer: 'This is its last turn.',
  tasksLeft: 'The tasks after this one, divided by 4.',
  writingNote: 'It is writing its note.',
});

export type State = Record<keyof typeof STATE_FEATURES.at, number>;

const KEYS = Object.keys(STATE_FEATURES.at) as (keyof State)[];

/** PPO's value head: a network of the policy's shape, over the agent's state. */
export class Critic {
  private readonly scorer: RowScorer;
  private readonly row = new Float32Array(KEYS.length);
  /** One row for each turn valued, in order. */
  readonly log: RowLog;

  constructor(network: Network) {
    this.scorer = new RowScorer(network);
    this.log = new RowLog(network.features.length);
  }

  value(state: State): number {
    KEYS.forEach((key, index) => (this.row[index] = state[key]));
    return this.scorer.score(this.row, this.scorer.columnsOf(STATE_FEATURES));
  }

  /** The same, for a state that the critic should also learn from. */
  valueTurn(state: State): number {
    const value = this.value(state);
    this.log.append(this.row, this.scorer.columnsOf(STATE_FEATURES));
    return value;
  }
}
