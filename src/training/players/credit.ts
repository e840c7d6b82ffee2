import { assignCredit } from '../../algorithms/advantages/credit';
import type { PlayedBatch } from '../../rollouts/batch';
import type { Runner } from '../../rollouts/runner';
import { summarise } from '../../rollouts/tally';
import { samplesOf } from '../loop';
import type { BatchProgress } from './llmRun';

/** The credit that the loop would give a batch: a person's round, or a model's batch that is still being played. */
export async function creditBatch(
  { config, registry }: Runner,
  update: number,
  batch: PlayedBatch,
): Promise<BatchProgress> {
  const credit = await assignCredit(batch.turns, config.credit, registry.estimators);
  return {
    update,
    samples: samplesOf(update, batch, credit),
    metrics: { update, ...summarise(batch.tallies), ...credit.drift },
  };
}
