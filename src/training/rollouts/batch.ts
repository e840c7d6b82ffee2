/** Played groups as flat typed arrays, which cross between workers without a copy. */
import {
  cellOf,
  tabulate,
  TURN_COLUMNS,
  type TableShape,
  type TurnTable,
} from '../../algorithms/advantages/table';
import { tallyGroup, type Tally } from './tally';
import { range, sum } from '../../core/math';
import type { Group } from '../../core/rollout';
import { RowLog } from '../../policies/features/rowLog';
import type { DecisionTable } from '../../policies/features/sampler';
import { createActors, type Arena, type GroupSpec, type Networks } from './arena';

export interface Batch {
  turns: TurnTable;
  /** In the order of the table's cells; a cell's `weight` says how many are its own. */
  decisions: DecisionTable;
  /** The policy's feature count: the length of a row. */
  width: number;
  /** The critic's input for each turn, in the same order. Empty without a critic. */
  states: Float32Array;
  /** One per group. */
  tallies: Tally[];
  /** How far the estimate moved on each turn of the uncut rollouts, for the adaptive rule. */
  moves: number[];
}

export function uncutMoves(groups: Group[]): number[] {
  const episodes = groups.flatMap((group) => group.rollouts).flatMap((rollout) => rollout.episodes);
  return episodes
    .filter((episode) => !episode.cut)
    .flatMap(({ turns }) => turns.flatMap((turn) => turn.signals?.move ?? []));
}

export async function playBatch(arena: Arena, specs: GroupSpec[], networks: Networks): Promise<Batch> {
  const actors = createActors(networks, true);
  const { sequence, truncation } = arena.config;
  // The shape depends on the config alone, so that parts join and shaders compile once.
  const shape: TableShape = [1, specs[0].rollouts, 2 * sequence.tasks - 1, arena.stepLimit];
  const tables: TurnTable[] = [];
  const tallies: Tally[] = [];
  const moves: number[][] = [];
  // Each group is boiled down at once, so its objects die young and cost the collector nothing.
  for (const spec of specs) {
    const group = await arena.playGroup(spec, actors);
    tables.push(tabulate([group], shape));
    tallies.push(tallyGroup(group));
    if (truncation.signal === 'adaptive') moves.push(uncutMoves([group]));
  }
  return {
    turns: joinTurns(tables),
    decisions: actors.policy.recorded(),
    width: networks.policy.features.length,
    states: actors.critic?.recorded() ?? new Float32Array(0),
    tallies,
    moves: moves.flat(),
  };
}

export async function playTallies(arena: Arena, specs: GroupSpec[], { policy }: Networks): Promise<Tally[]> {
  const actors = createActors({ policy });
  const tallies: Tally[] = [];
  for (const spec of specs) tallies.push(tallyGroup(await arena.playGroup(spec, actors)));
  return tallies;
}

function joined<Values extends Float32Array | Int32Array>(parts: Values[]): Values {
  const whole = new (parts[0].constructor as new (length: number) => Values)(
    sum(parts.map((part) => part.length)),
  );
  let start = 0;
  for (const part of parts) {
    whole.set(part, start);
    start += part.length;
  }
  return whole;
}

function joinTurns(tables: TurnTable[]): TurnTable {
  const [, ...inner] = tables[0].shape;
  const columns = TURN_COLUMNS.map((name) => [name, joined(tables.map((table) => table[name]))]);
  return { shape: [sum(tables.map((table) => table.shape[0])), ...inner], ...Object.fromEntries(columns) };
}

/** A plain loop, as the workers stand idle during the join and a typed array's `map` is several times slower. */
function renumbered(rowOf: Int32Array, numbers: Int32Array): Int32Array {
  const result = new Int32Array(rowOf.length);
  for (let slot = 0; slot < rowOf.length; slot++) result[slot] = numbers[rowOf[slot]];
  return result;
}

/** Numbers the distinct rows as one player of all the parts would, so the pool's size changes nothing. */
function joinDecisions(tables: DecisionTable[], width: number): DecisionTable {
  const log = new RowLog(width);
  const columns = new Int32Array(range(width));
  const rowOf = tables.map((table) => {
    const numbers = new Int32Array(table.rows.length / width).map((_, row) =>
      log.find(table.rows, columns, row * width),
    );
    return table.rowOf ? renumbered(table.rowOf, numbers) : numbers;
  });
  return {
    rows: log.rows(),
    rowOf: joined(rowOf),
    candidates: joined(tables.map((table) => table.candidates)),
    choice: joined(tables.map((table) => table.choice)),
    logProb: joined(tables.map((table) => table.logProb)),
  };
}

export function joinBatches(parts: Batch[]): Batch {
  if (parts.length === 1) return parts[0];
  const { width } = parts[0];
  return {
    turns: joinTurns(parts.map((part) => part.turns)),
    decisions: joinDecisions(
      parts.map((part) => part.decisions),
      width,
    ),
    width,
    states: joined(parts.map((part) => part.states)),
    tallies: parts.flatMap((part) => part.tallies),
    moves: parts.flatMap((part) => part.moves),
  };
}

export function buffersOf({ turns, decisions, states }: Batch): ArrayBuffer[] {
  const arrays = [...TURN_COLUMNS.map((name) => turns[name]), ...Object.values(decisions), states];
  return arrays.map((array) => array.buffer);
}

/** For each decision, the cell of its turn and the index of its rollout. */
export function locateDecisions({ turns, decisions }: Batch): { cell: Int32Array; rollout: Int32Array } {
  const cell = new Int32Array(decisions.choice.length);
  const rollout = new Int32Array(cell.length);
  const cellsPerRollout = cellOf(turns.shape, 0, 1, 0);
  let decision = 0;
  for (let index = 0; index < turns.weight.length; index++) {
    for (let left = turns.weight[index]; left > 0; left--) {
      cell[decision] = index;
      rollout[decision++] = index / cellsPerRollout;
    }
  }
  return { cell, rollout };
}
