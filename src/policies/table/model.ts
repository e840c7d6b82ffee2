import { maximum, sum } from '../../core/math';
import type { Decisions, Model } from '../contract';

export const TABLE_POLICY = 'table';

/** A row of logits for each state of a probe. */
export interface Table extends Model {
  states: number;
  actions: number;
}

export interface Picks extends Decisions {
  state: Int32Array;
  action: Int32Array;
}

/** The softmax of each row. */
export function probabilitiesOf({ weights, actions }: Table, temperature = 1): Float64Array {
  const probabilities = Float64Array.from(weights);
  for (let start = 0; start < weights.length; start += actions) {
    const row = probabilities.subarray(start, start + actions);
    const top = maximum(row);
    const odds = row.map((logit) => Math.exp((logit - top) / temperature));
    const total = sum(odds);
    row.set(odds.map((share) => share / total));
  }
  return probabilities;
}
