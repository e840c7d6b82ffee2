import { defineFeatures } from '../../envs/features';
import { RowScorer, type Network } from './network';
import { gatherRows } from './rowLog';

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
  private readonly turnRows: number[] = [];

  constructor(network: Network) {
    this.scorer = new RowScorer(network);
  }

  value(state: State): number {
    return this.scorer.scores[this.find(state)];
  }

  /** The same, for a state that the critic should also learn from. */
  valueTurn(state: State): number {
    const row = this.find(state);
    this.turnRows.push(row);
    return this.scorer.scores[row];
  }

  /** One row for each turn valued, in order. */
  recorded(): Float32Array {
    return gatherRows(this.scorer.log.matrix, this.turnRows, this.scorer.network.features.length);
  }

  private find(state: State): number {
    for (let index = 0; index < KEYS.length; index++) this.row[index] = state[KEYS[index]];
    return this.scorer.find(this.row, this.scorer.columnsOf(STATE_FEATURES));
  }
}
