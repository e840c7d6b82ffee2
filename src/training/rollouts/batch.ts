/** Played groups as flat typed arrays, which cross between workers without a copy. */
import {
  cellOf,
  joinTables,
  tabulate,
  type TableShape,
  type TurnTable,
} from '../../algorithms/advantages/table';
import { movesOf } from '../../algorithms/truncation/adaptive';
import { joined } from '../../core/math';
import type { Decisions, Playing, Recording } from '../../policies/contract';
import type { Arena, PlayOptions } from './arena';
import type { GroupSpec, Networks } from './spec';
import { tallyGroup, type Tally } from './tally';

/** The decisions and the critic's states are in the order of the table's cells. */
export interface Batch<D extends Decisions = Decisions> extends Recording<D> {
  turns: TurnTable;
  /** One per group. */
  tallies: Tally[];
  /** How far the estimate moved on each turn, for the adaptive rule. */
  moves: number[];
}

export async function playBatch(
  arena: Arena,
  specs: GroupSpec[],
  networks: Networks,
  options?: PlayOptions,
): Promise<Batch> {
  const actor = await arena.actor(networks, true);
  const { sequence, truncation } = arena.config;
  // The shape depends on the config alone, so that parts join and shaders compile once.
  const shape: TableShape = [1, specs[0].rollouts, 2 * sequence.tasks - 1, arena.stepLimit];
  const groups = await arena.playGroups(
    specs,
    actor,
    (group) => ({
      table: tabulate([group], shape),
      tally: tallyGroup(group),
      moves: truncation.signal === 'adaptive' ? movesOf(group) : [],
    }),
    options,
  );
  return {
    ...actor.recorded(),
    turns: joinTables(groups.map(({ table }) => table)),
    tallies: groups.map(({ tally }) => tally),
    moves: groups.flatMap(({ moves }) => moves),
  };
}

export async function playTallies(arena: Arena, specs: GroupSpec[], { policy }: Networks): Promise<Tally[]> {
  return arena.playGroups(specs, await arena.actor({ policy }), tallyGroup);
}

export function joinBatches(parts: Batch[], playing: Playing): Batch {
  if (parts.length === 1) return parts[0];
  return {
    turns: joinTables(parts.map((part) => part.turns)),
    decisions: playing.join(parts.map((part) => part.decisions)),
    states: joined(parts.map((part) => part.states)),
    tallies: parts.flatMap((part) => part.tallies),
    moves: parts.flatMap((part) => part.moves),
  };
}

export function buffersOf({ turns, decisions, states }: Batch): ArrayBuffer[] {
  const arrays = [turns, turns.parts, decisions, [states]].flatMap(Object.values).filter(ArrayBuffer.isView);
  return [...new Set(arrays.map((array) => array.buffer as ArrayBuffer))];
}

/** For each decision, the cell of its turn and the index of its rollout. */
export function locateDecisions({ turns, decisions }: Batch): { cell: Int32Array; rollout: Int32Array } {
  const cell = new Int32Array(decisions.logProb.length);
  const rollout = new Int32Array(cell.length);
  const cellsPerRollout = cellOf(turns.shape, 0, 1, 0);
  let decision = 0;
  for (let index = 0; index < turns.tokens.length; index++) {
    for (let left = turns.tokens[index]; left > 0; left--) {
      cell[decision] = index;
      rollout[decision++] = index / cellsPerRollout;
    }
  }
  return { cell, rollout };
}
