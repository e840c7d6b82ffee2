import { assignCredit } from '../algorithms/advantages';
import { creditOf, tabulate } from '../algorithms/advantages/table';
import { summarise, tallyGroup } from '../training/rollouts/tally';
import type { Group, Rollout } from '../core/rollout';
import type { Config } from '../training/config/schema';
import { isScored, type BatchProgress } from './plan';

/** The credit that training would give these groups. The charts count the rollouts that `isCharted` picks. */
export async function creditBatch(
  config: Config,
  update: number,
  groups: Group[],
  isCharted: (rollout: Rollout) => boolean,
): Promise<BatchProgress> {
  const table = tabulate(groups);
  const credit = await assignCredit(table, config.credit);
  const charted = groups.map((group) => ({ ...group, rollouts: group.rollouts.filter(isCharted) }));
  return {
    update,
    samples: groups.map((group, index) => ({
      update,
      group: { ...group, step: update },
      credit: creditOf(group, index, table.shape, credit),
    })),
    metrics: charted.some((group) => group.rollouts.some(isScored))
      ? { update, ...summarise(charted.map(tallyGroup)), ...credit.drift }
      : undefined,
  };
}
