import { isFlat, turnsOf, type Cell } from '../../../../core/rollout';
import type { Run, Sample } from '../../../../training/run';

/** The turns that made no progress, and were given positive credit all the same. */
export function rewardedWaste({ group, credit }: Sample): Cell[] {
  return group.rollouts.flatMap((played, rollout) =>
    turnsOf(played).flatMap(({ signals }, turn) =>
      signals?.stalled && credit[rollout][turn].advantage > 0 ? { rollout, turn } : [],
    ),
  );
}

/** The kept group with the most to show. The figures in the text are over all of them, so this choice moves none. */
export function clearestSample({ samples }: Run): Sample | undefined {
  return (
    samples.find((sample) => rewardedWaste(sample).length > 0) ??
    samples.find(({ group }) => !isFlat(group)) ??
    samples[0]
  );
}
