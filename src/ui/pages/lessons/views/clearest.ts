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

/** Where to look first: a cut, or else the note with the most credit, or else the turn with the most. */
export function tellingCell({ group, credit }: Sample): Cell {
  const cells = group.rollouts.flatMap((played, rollout) =>
    played.episodes
      .flatMap(({ kind, cut, turns }) =>
        turns.map((_, index) => (cut?.turn === index ? 2 : Number(kind === 'update'))),
      )
      .map((rank, turn) => ({ rollout, turn, rank, advantage: credit[rollout][turn].advantage })),
  );
  const [{ rollout, turn }] = cells.sort((a, b) => b.rank - a.rank || b.advantage - a.advantage);
  return { rollout, turn };
}
