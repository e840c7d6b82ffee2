import type { LossOptions } from './options';
import { runStarts } from './segments';

/**
 * Each decision's share of the loss, taken over the whole batch at once.
 * `rolloutIds` names each decision's rollout; `fixedLength` is Dr. GRPO's constant.
 */
export function lossShares(
  rolloutIds: ArrayLike<number>,
  fixedLength: number,
  aggregation: LossOptions['aggregation'],
): Float32Array {
  const shares = new Float32Array(rolloutIds.length);
  if (aggregation === 'token-mean') return shares.fill(1 / shares.length);
  const starts = runStarts(rolloutIds);
  const rollouts = starts.length - 1;
  for (let rollout = 0; rollout < rollouts; rollout++) {
    const length = aggregation === 'constant' ? fixedLength : starts[rollout + 1] - starts[rollout];
    shares.fill(1 / (rollouts * length), starts[rollout], starts[rollout + 1]);
  }
  return shares;
}
