import type { StopReason } from '../../../core/rollout';
import type { Sample } from '../../../training/run';
import { episodeStarts, type Cell } from '../../components/credit/cell';

export interface Selection {
  sample: Sample;
  cell: Cell;
  /** It was asked for by how it ended, and not by a click on its cell. */
  isSought?: boolean;
}

/** The episode that ended this way nearest to a turn. Among equals, the latest. */
export function findStop(samples: Sample[], stop: StopReason, turn: number): Selection | undefined {
  const found = samples.toReversed().flatMap((sample) =>
    sample.group.rollouts.flatMap((rollout, index) =>
      rollout.episodes.flatMap((episode, at) => {
        const end = episode.cut?.turn ?? episode.turns.length - 1;
        if (episode.kind !== 'solve' || episode.stop !== stop || end < 0) return [];
        return {
          sample,
          cell: { rollout: index, turn: episodeStarts(rollout)[at] + end },
          isSought: true,
          distance: Math.abs(end - turn),
        };
      }),
    ),
  );
  return found.sort((a, b) => a.distance - b.distance)[0];
}
