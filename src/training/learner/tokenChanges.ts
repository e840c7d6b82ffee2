import * as tf from '@tensorflow/tfjs';
import { cellOf } from '../../algorithms/advantages/table';
import { rounded, sum } from '../../core/math';
import { turnsOf, type Group } from '../../core/rollout';
import type { Model } from '../../policies/contract';
import { resident } from '../../policies/tensors/resident';
import { paddedLength } from '../../policies/tensors/shapes';
import type { Batch } from '../../rollouts/batch';
import type { LossSettings } from './gradients';
import type { StepTrace } from './shards';

/** Tells each written token of the batch's replayed group `index` what the update did to it. */
export async function noteTokenChanges(
  group: Group,
  index: number,
  { turns, decisions }: Batch,
  { learning, base }: LossSettings,
  { before, after, trace }: { before: Model; after: Model; trace: StepTrace },
): Promise<void> {
  const tokens = group.rollouts.flatMap(turnsOf).flatMap(({ written }) => written ?? []);
  if (tokens.length === 0) return;
  const from = sum(turns.tokens.subarray(0, cellOf(turns.shape, index, 0, 0)));
  const own = learning.slice!(decisions, from, from + tokens.length);
  const tensors = tf.tidy(() => {
    const pass = learning.prepare(own, base, { length: paddedLength(tokens.length) });
    return [base, before, after].map(({ weights }) => tf.tidy(() => pass(resident(weights)).logProb));
  });
  const [atBase, atStart, atEnd] = await Promise.all(tensors.map((tensor) => tensor.data())).finally(() =>
    tf.dispose(tensors),
  );
  tokens.forEach((token, at) => {
    token.change = {
      base: rounded(atBase[at]),
      before: rounded(atStart[at]),
      after: rounded(atEnd[at]),
      ratio: rounded(Math.exp(trace.last[from + at] - own.logProb[at])),
      clipped: trace.kept[from + at] === 0,
    };
  });
}
