import type { FeatureSet } from '../../envs/features';
import type { Valuer } from '../contract';
import { RowScorer, type Network } from './network';
import { gatherRows } from './rowLog';

/** PPO's value head: a small network over whatever a policy shows of its state. */
export function createCritic(network: Network, features: FeatureSet): Valuer {
  const scorer = new RowScorer(network);
  const columns = scorer.columnsOf(features);
  return {
    assess(state) {
      const row = scorer.find(state, columns);
      return { value: scorer.scores[row], row };
    },
    rows: (numbers) => gatherRows(scorer.log.matrix, numbers, network.features.length),
  };
}
