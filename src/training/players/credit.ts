import { assignCredit, creditOf } from '../../algorithms/advantages/credit';
import { tabulate } from '../../algorithms/advantages/table';
import { summarise, tallyGroup } from '../../rollouts/tally';
import type { Group, Rollout } from '../../core/rollout';
import type { Runner } from '../../rollouts/runner';
import { isScored, type BatchProgress } from './llmRun';

/** The credit that training would give these groups. The charts count the rollouts that `isCharted` picks. */
export async function creditBatch(
  { config, registry }: Runner,
  update: number,
  groups: Group[],
  isCharted: (rollout: Rollout) => boolean,
): Promise<BatchProgress> {
  const table = tabulate(groups);
  const credit = await assignCredit(table, config.credit, registry.estimators);
  const charted = groups.map((group) => ({ ...group, rollouts: group.rollouts.filter(isCharted) }));
  return {
    update,
    samples: groups.map((group, index) => ({
      update,
      group: { ...group, step: update },
      credit: creditOf(group, index, credit),
    })),
    metrics: charted.some((group) => group.rollouts.some(isScored))
      ? { update, ...summarise(charted.map(tallyGroup)), ...credit.drift }
      : undefined,
  };
}
