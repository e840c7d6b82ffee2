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
import type { Group, Rollout } from '../core/rollout';
import type { Decisions, Playing, Recording } from '../policies/contract';
import type { Runner } from './runner';
import { exactSolutionOf, measureTurns, solutionOf, type Played } from './forks';
import type { GroupSpec, Networks } from './spec';
import { EXPECTED_REWARD, tallyGroup, type Tally } from './tally';

/** Groups as any player leaves them. */
export interface PlayedBatch {
  turns: TurnTable;
  /** One per group. */
  tallies: Tally[];
  /** How far the estimate moved on each turn, for the adaptive rule. */
  moves: number[];
  /** One per group: the group itself, where it was played with text for somebody to look at. */
  shown: (Group | undefined)[];
}

/** The decisions and the critic's states are in the order of the table's cells. */
export interface Batch<D extends Decisions = Decisions> extends PlayedBatch, Recording<D> {}

export interface BatchOptions {
  needs?: Need[];
  /** The ids of the groups to show. */
  shown?: string[];
}

/** Whole groups as a batch. The charts count the rollouts that `isCharted` picks. */
export function batchOf(groups: Group[], isCharted: (rollout: Rollout) => boolean = () => true): PlayedBatch {
  return {
    turns: tabulate(groups),
    tallies: groups.map((group) => tallyGroup({ ...group, rollouts: group.rollouts.filter(isCharted) })),
    moves: groups.flatMap(movesOf),
    shown: groups,
  };
}

/** On a probe, the tally also holds what the policy earns on average, exactly. */
function tallyOf(group: Group, played: Omit<Played, 'rollouts'>): Tally {
  const solution = solutionOf(played);
  return {
    ...tallyGroup(group),
    ...(solution && { [`metric:${EXPECTED_REWARD}`]: [solution.expectedReward, 1] }),
  };
}

/** Each group is boiled down as soon as it ends, so that its turns cost the garbage collector nothing. */
export async function playBatch(
  runner: Runner,
  specs: GroupSpec[],
  networks: Networks,
  { needs = runner.needs, shown = [] }: BatchOptions = {},
): Promise<Batch> {
  const actor = await runner.actor(networks, true);
  // Forks must not be recorded, so they get an actor of their own.
  const forking = usesForks({ needs }) && (await runner.actor({ policy: networks.policy }));
  const { sequence, truncation } = runner.config;
  // The shape depends on the config alone, so that parts join and shaders compile once.
  const shape: TableShape = [1, specs[0].rollouts, 2 * sequence.tasks - 1, runner.stepLimit];

  async function boilDown(group: Group, spec: GroupSpec): Promise<PlayedBatch> {
    const played = { runner, spec, actor };
    const tally = tallyOf(group, played);
    if (forking) {
      const { forks, tokens } = await measureTurns(group, { ...played, actor: forking }, needs);
      Object.assign(tally, { forks: [forks], forkTokens: [tokens] });
    }
    const turns = tabulate([group], shape);
    if (!needs.includes('actions')) turns.groups = undefined;
    const isShown = shown.includes(spec.id);
    // A probe's true credit costs nothing, so whoever looks at the group gets it too.
    if (isShown && exactSolutionOf(played)) await measureTurns(group, played, ['truth']);
    const moves = truncation.signal === 'adaptive' ? movesOf(group) : [];
    return { turns, tallies: [tally], moves, shown: [isShown ? group : undefined] };
  }

  const groups = await runner.playGroups(specs, actor, boilDown, ({ id }) => ({
    needs,
    // A fork replays the text.
    withText: forking !== false || shown.includes(id),
  }));
  return { ...actor.recorded(), ...joinPlayed(groups) };
}

export async function playTallies(
  runner: Runner,
  specs: GroupSpec[],
  { policy }: Networks,
): Promise<Tally[]> {
  const actor = await runner.actor({ policy }, false, specs[0].split);
  const tally = (group: Group, spec: GroupSpec): Tally => tallyOf(group, { runner, spec, actor });
  return runner.playGroups(specs, actor, tally, () => ({ needs: [] }));
}

/** One group with its text, and all that its estimator needs. */
export async function playShown(
  runner: Runner,
  spec: GroupSpec,
  networks: Networks,
  needs?: Need[],
): Promise<Group> {
  return (await playBatch(runner, [spec], networks, { needs, shown: [spec.id] })).shown[0]!;
}

function joinPlayed(parts: PlayedBatch[]): PlayedBatch {
  return {
    turns: joinTables(parts.map((part) => part.turns)),
    tallies: parts.flatMap((part) => part.tallies),
    moves: parts.flatMap((part) => part.moves),
    shown: parts.flatMap((part) => part.shown),
  };
}

export function joinBatches(parts: Batch[], playing: Playing): Batch {
  if (parts.length === 1) return parts[0];
  return {
    ...joinPlayed(parts),
    decisions: playing.join(parts.map((part) => part.decisions)),
    states: joined(parts.map((part) => part.states)),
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
