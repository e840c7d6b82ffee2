/** Played groups as flat typed arrays, which cross between workers without a copy. */
import type { Need } from '../algorithms/advantages/estimator';
import { usesForks } from '../algorithms/advantages/options';
import {
  cellOf,
  joinTables,
  tabulate,
  type TableShape,
  type TurnTable,
} from '../algorithms/advantages/table';
import { movesOf } from '../algorithms/truncation/adaptive';
import { joined } from '../core/math';
import type { Group } from '../core/rollout';
import type { Decisions, Playing, Recording } from '../policies/contract';
import type { Runner, PlayOptions } from './runner';
import { exactSolutionOf, measureTurns, solutionOf, type Played } from './forks';
import type { GroupSpec, Networks } from './spec';
import { EXPECTED_REWARD, tallyGroup, type Tally } from './tally';

/** The decisions and the critic's states are in the order of the table's cells. */
export interface Batch<D extends Decisions = Decisions> extends Recording<D> {
  turns: TurnTable;
  /** One per group. */
  tallies: Tally[];
  /** How far the estimate moved on each turn, for the adaptive rule. */
  moves: number[];
}

/** On a probe, the tally also holds what the policy earns on average, exactly. */
function tallyOf(group: Group, played: Omit<Played, 'rollouts'>): Tally {
  const solution = solutionOf(played);
  return {
    ...tallyGroup(group),
    ...(solution && { [`metric:${EXPECTED_REWARD}`]: [solution.expectedReward, 1] }),
  };
}

export async function playBatch(
  runner: Runner,
  specs: GroupSpec[],
  networks: Networks,
  options?: PlayOptions,
): Promise<Batch> {
  const { needs = runner.needs } = options ?? {};
  const actor = await runner.actor(networks, true);
  // Forks must not be recorded, so they get an actor of their own.
  const forking = usesForks({ needs }) && (await runner.actor({ policy: networks.policy }));
  const { sequence, truncation } = runner.config;
  // The shape depends on the config alone, so that parts join and shaders compile once.
  const shape: TableShape = [1, specs[0].rollouts, 2 * sequence.tasks - 1, runner.stepLimit];
  const boilDown = (
    group: Group,
    spec: GroupSpec,
    forks = 0,
  ): { table: TurnTable; tally: Tally; moves: number[] } => {
    const table = tabulate([group], shape);
    if (!needs.includes('actions')) table.groups = undefined;
    const tally = tallyOf(group, { runner, spec, actor });
    tally.forks = [forks];
    return { table, tally, moves: truncation.signal === 'adaptive' ? movesOf(group) : [] };
  };
  const groups = await runner.playGroups(
    specs,
    actor,
    (group, spec) =>
      forking
        ? measureTurns(group, { runner, spec, actor: forking }, needs).then((forks) =>
            boilDown(group, spec, forks),
          )
        : boilDown(group, spec),
    options,
  );
  return {
    ...actor.recorded(),
    turns: joinTables(groups.map(({ table }) => table)),
    tallies: groups.map(({ tally }) => tally),
    moves: groups.flatMap(({ moves }) => moves),
  };
}

export async function playTallies(
  runner: Runner,
  specs: GroupSpec[],
  { policy }: Networks,
): Promise<Tally[]> {
  const actor = await runner.actor({ policy }, false, specs[0].split);
  return runner.playGroups(specs, actor, (group, spec) => tallyOf(group, { runner, spec, actor }), {
    needs: [],
  });
}

/** One group with its text, and all that its estimator needs. A probe's true credit costs nothing, so it comes too. */
export async function replayGroup(
  runner: Runner,
  spec: GroupSpec,
  networks: Networks,
  options?: PlayOptions,
): Promise<Group> {
  const actor = await runner.actor(networks);
  const group = await runner.playGroup(spec, actor, { ...options, withText: true });
  const needs: Need[] = [
    ...(options?.needs ?? runner.needs),
    ...(exactSolutionOf({ runner, spec, actor }) ? ['truth' as const] : []),
  ];
  if (usesForks({ needs })) await measureTurns(group, { runner, spec, actor }, needs);
  return group;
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
  const arrays = [turns, turns.parts, turns.measured, decisions, [states]]
    .flatMap(Object.values)
    .filter(ArrayBuffer.isView);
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
