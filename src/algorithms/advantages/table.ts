/** Groups as padded arrays with one cell per turn: what every estimator is given. */
import { sum } from '../../core/math';
import { rewardSize, turnReward, type Group } from '../../core/rollout';

/** Groups, rollouts, episodes, turns. */
export type TableShape = [number, number, number, number];

/** A number for each rollout, for each episode or for each turn. Its length tells which. */
export type Column = Float64Array;

const COLUMNS = ['reward', 'size', 'mask', 'tokens', 'value', 'bootstrap', 'isUpdate', 'state'] as const;

/**
 * - `size` is the sum of the reward's parts without their signs.
 * - `mask` is 1 on the agent's own scored turns.
 * - `bootstrap` is the value that stands in for what a cut removed, on the last turn kept.
 * - `state` numbers the distinct states of a group from 1. It is 0 on a turn with no state key.
 */
export type TurnColumns = Record<(typeof COLUMNS)[number], Column>;

export interface TurnTable extends TurnColumns {
  shape: TableShape;
  /** The reward again, part by part. */
  parts: Record<string, Column>;
  /** The turns' `measured` values, by name. */
  measured: Record<string, Column>;
  /** The groups themselves. Training keeps them only for an estimator that needs `actions`. */
  groups?: Group[];
}

export function shapeOf(groups: Group[]): TableShape {
  const shape: TableShape = [groups.length, 1, 1, 1];
  for (const { rollouts } of groups) {
    shape[1] = Math.max(shape[1], rollouts.length);
    for (const { episodes } of rollouts) {
      shape[2] = Math.max(shape[2], episodes.length);
      for (const { turns } of episodes) shape[3] = Math.max(shape[3], turns.length);
    }
  }
  return shape;
}

/** The cell of an episode's first turn. */
export function cellOf(shape: TableShape, group: number, rollout: number, episode: number): number {
  return ((group * shape[1] + rollout) * shape[2] + episode) * shape[3];
}

/** What a column holds at one of `cells` places, however coarse the column is. */
export function valueAt(column: ArrayLike<number>, cell: number, cells: number): number {
  return column[Math.floor(cell / (cells / column.length))];
}

/** The column with each number repeated, so that it has `cells` of them. */
export function spread(column: Column, cells: number): Column {
  if (column.length === cells) return column;
  const finer = new Float64Array(cells);
  const block = cells / column.length;
  column.forEach((value, index) => finer.fill(value, index * block, (index + 1) * block));
  return finer;
}

export function emptyTable(shape: TableShape): TurnTable {
  const cells = cellOf(shape, shape[0], 0, 0);
  // One allocation, as training makes a table for every group.
  const all = new Float64Array(COLUMNS.length * cells);
  const columns = COLUMNS.map((name, index) => [name, all.subarray(index * cells, (index + 1) * cells)]);
  // A log may call a reward part anything, even "constructor".
  return { shape, parts: Object.create(null), measured: Object.create(null), ...Object.fromEntries(columns) };
}

export function tabulate(groups: Group[], shape = shapeOf(groups)): TurnTable {
  const table = emptyTable(shape);
  table.groups = groups;
  groups.forEach((group, g) => {
    const states = new Map<string, number>();
    group.rollouts.forEach((rollout, r) => {
      if (rollout.unscored !== undefined) return;
      rollout.episodes.forEach((episode, e) => {
        let cell = cellOf(shape, g, r, e);
        for (const turn of episode.turns) {
          table.reward[cell] = turnReward(turn);
          table.size[cell] = rewardSize(turn);
          for (const part in turn.reward)
            (table.parts[part] ??= new Float64Array(table.reward.length))[cell] = turn.reward[part];
          for (const name in turn.measured)
            (table.measured[name] ??= new Float64Array(table.reward.length))[cell] = turn.measured[name];
          if (!turn.masked) {
            table.mask[cell] = 1;
            table.tokens[cell] = turn.tokens;
            table.value[cell] = turn.value ?? 0;
            table.isUpdate[cell] = episode.kind === 'update' ? 1 : 0;
          }
          if (!turn.masked && turn.state !== undefined) {
            // The same key in another task of the sequence is another state.
            const key = `${e} ${turn.state}`;
            table.state[cell] = states.get(key) ?? states.set(key, states.size + 1).size;
          }
          cell++;
        }
        if (episode.cut?.value !== undefined) table.bootstrap[cell - 1] = episode.cut.value;
      });
    });
  });
  return table;
}

/** The tables' groups one after another. They must have the same shape otherwise. */
export function joinTables(tables: TurnTable[]): TurnTable {
  const [, ...inner] = tables[0].shape;
  const whole = emptyTable([sum(tables.map((table) => table.shape[0])), ...inner]);
  let start = 0;
  for (const table of tables) {
    for (const name of COLUMNS) whole[name].set(table[name], start);
    for (const named of ['parts', 'measured'] as const)
      for (const name in table[named])
        (whole[named][name] ??= new Float64Array(whole.reward.length)).set(table[named][name], start);
    start += table.reward.length;
  }
  if (tables[0].groups) whole.groups = tables.flatMap((table) => table.groups!);
  return whole;
}
