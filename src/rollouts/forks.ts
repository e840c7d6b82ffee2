/** What turns were worth: exactly where the task can be solved, and else by playing on from them. */
import type { Need } from '../algorithms/advantages/estimator';
import { mean, range, sum } from '../core/math';
import { deriveSeed } from '../core/rng';
import { turnReward, turnsOf, type Group, type Rollout } from '../core/rollout';
import type { Solution } from '../envs/probes/solve';
import type { Actor } from '../policies/contract';
import type { Runner } from './runner';
import type { Fork } from './play';
import type { GroupSpec } from './spec';

/** A group as it was played, and an actor with the same policy that records nothing. */
export interface Played {
  runner: Runner;
  spec: GroupSpec;
  rollouts: Rollout[];
  actor: Actor;
}

/** The reward from the fork's turn to the end of rollout `index`, in each of `count` continuations. Streams are independent. */
export async function forkReturns(
  { runner, spec, rollouts, actor }: Played,
  index: number,
  fork: Omit<Fork, 'seed'>,
  count: number,
  stream = 'fork',
): Promise<number[]> {
  const { turn, keepAction, keepTokens } = fork;
  const kept = keepTokens ? `${keepTokens} tokens` : Number(keepAction);
  const pending = range(count).map((number) =>
    runner.pending(spec, index, {
      fork: { ...fork, seed: deriveSeed(spec.seed, stream, index, turn, kept, number) },
    }),
  );
  // A novelty premium depends on the other rollouts, and settling writes to them, so they are copied for it.
  const others = runner.config.rewards.novelty > 0 ? structuredClone(rollouts) : undefined;
  return (await actor.play(pending)).map((rollout) => {
    runner.settle(spec, others?.with(index, rollout) ?? [rollout]);
    return sum(turnsOf(rollout).slice(turn).map(turnReward));
  });
}

/** The probe under this policy, played uncut. Undefined for any other environment. */
export function solutionOf({ runner, spec, actor }: Omit<Played, 'rollouts'>): Solution | undefined {
  const { probe } = runner.worldOf(spec);
  return probe && actor.solve?.(probe);
}

/** The solution holds only for play that no rule cuts. */
export function exactSolutionOf(played: Omit<Played, 'rollouts'>): Solution | undefined {
  return played.runner.config.truncation.rule === 'none' ? solutionOf(played) : undefined;
}

/** What was owed is paid either way, so it is part of both. */
export function exactValues(solution: Solution, rollout: Rollout, turn: number): { q: number; v: number } {
  const { node, action, owed } = rollout.episodes[0].turns[turn].signals!.probe!;
  return { q: owed + solution.q(turn, node, action), v: owed + solution.v(turn, node) };
}

/** Gives a group's turns what these needs ask for, and returns the number of continuations that it took. */
export async function measureTurns(
  group: Group,
  given: Omit<Played, 'rollouts'>,
  needs: Need[],
): Promise<number> {
  const played = { ...given, rollouts: group.rollouts };
  const { forks } = given.runner.config.credit;
  const solution = exactSolutionOf(given);
  let spent = 0;
  for (const [index, rollout] of group.rollouts.entries()) {
    for (const [turn, own] of turnsOf(rollout).entries()) {
      const value = async (keepAction: boolean, stream: string): Promise<number> => {
        spent += forks;
        return mean(await forkReturns(played, index, { turn, keepAction }, forks, stream));
      };
      if (needs.includes('forks')) own.measured = { forked: await value(false, 'vine') };
      if (needs.includes('truth')) {
        const truth = solution
          ? exactValues(solution, rollout, turn)
          : { q: await value(true, 'oracle'), v: await value(false, 'oracle') };
        own.measured = { ...own.measured, ...truth };
      }
    }
  }
  return spent;
}
