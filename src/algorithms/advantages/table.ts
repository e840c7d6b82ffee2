import { maximum } from '../../core/math';
import { turnReward, type Group, type GroupCredit } from '../../core/rollout';

/** Groups, rollouts, episodes, turns. */
export type TableShape = [number, number, number, number];

export const TURN_COLUMNS = ['reward', 'mask', 'weight', 'value', 'bootstrap', 'isUpdate'] as const;

/**
 * Groups as padded arrays, one cell per turn. `mask` is 1 on the agent's own scored turns.
 * `bootstrap` is the value that stands in for what a cut removed, on the last turn kept.
 */
export type TurnTable = { shape: TableShape } & Record<(typeof TURN_COLUMNS)[number], Float32Array>;

export const CREDIT_COLUMNS = ['return', 'baseline', 'scale', 'weight', 'advantage'] as const;

/** An estimator's working, laid out as the table it was given. */
export type CreditTable = Record<(typeof CREDIT_COLUMNS)[number], Float32Array>;

function shapeOf(groups: Group[]): TableShape {
  const rollouts = groups.flatMap((group) => group.rollouts);
  const episodes = rollouts.flatMap((rollout) => rollout.episodes);
  const longest = (lengths: number[]): number => maximum(lengths, 1);
  return [
    groups.length,
    longest(groups.map((group) => group.rollouts.length)),
    longest(rollouts.map((rollout) => rollout.episodes.length)),
    longest(episodes.map((episode) => episode.turns.length)),
  ];
}

/** The cell of an episode's first turn. */
export function cellOf(shape: TableShape, group: number, rollout: number, episode: number): number {
  return ((group * shape[1] + rollout) * shape[2] + episode) * shape[3];
}

export function emptyTable(shape: TableShape): TurnTable {
  const columns = TURN_COLUMNS.map((name) => [name, new Float32Array(cellOf(shape, shape[0], 0, 0))]);
  return { shape, ...Object.fromEntries(columns) };
}

export function tabulate(groups: Group[], shape = shapeOf(groups)): TurnTable {
  const table = emptyTable(shape);
  groups.forEach((group, g) => {
    group.rollouts.forEach((rollout, r) => {
      if (rollout.unscored !== undefined) return;
      rollout.episodes.forEach((episode, e) => {
        let cell = cellOf(shape, g, r, e);
        for (const turn of episode.turns) {
          table.reward[cell] = turnReward(turn);
          if (!turn.masked) {
            table.mask[cell] = 1;
            table.weight[cell] = turn.weight;
            table.value[cell] = turn.value ?? 0;
            table.isUpdate[cell] = episode.kind === 'update' ? 1 : 0;
          }
          cell++;
        }
        if (episode.cut?.value !== undefined) table.bootstrap[cell - 1] = episode.cut.value;
      });
    });
  });
  return table;
}

/** The credit of `group`, which was tabulated at `index`. */
export function creditOf(group: Group, index: number, shape: TableShape, credit: CreditTable): GroupCredit {
  return group.rollouts.map((rollout, r) =>
    rollout.episodes.flatMap((episode, e) =>
      episode.turns.map((_, t) => {
        const cell = cellOf(shape, index, r, e) + t;
        return {
          return: credit.return[cell],
          baseline: credit.baseline[cell],
          scale: credit.scale[cell],
          weight: credit.weight[cell],
          // Adding 0 turns the −0 of a masked turn into 0.
          advantage: credit.advantage[cell] + 0,
        };
      }),
    ),
  );
}
