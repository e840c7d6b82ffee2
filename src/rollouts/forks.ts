/** What turns were worth: exactly where the task can be solved, and else by playing on from them. */
import type { Need } from '../algorithms/advantages/estimator';
import { mean, range, sum } from '../core/math';
import { deriveSeed } from '../core/rng';
import { turnReward, turnsOf, type Group, type Rollout } from '../core/rollout';
import type { Solution } from '../envs/probes/solve';
import type { Actor } from '../policies/contract';
import type { Runner } from './runner';
import type { Fork } from './replay';
import type { GroupSpec } from './spec';

/** A group as it was played, with text, and the actor that is to play on from it. */
export interface Played {
  runner: Runner;
  spec: GroupSpec;
  rollouts: Rollout[];
  actor: Actor;
}

/** Rollout `index`, replayed up to the fork and played on `count` times. Streams are independent. */
export async function playForks(
  { runner, spec, rollouts, actor }: Played,
  index: number,
  fork: Omit<Fork, 'seed'>,
  count: number,
  stream = 'fork',
): Promise<Rollout[]> {
  const { turn, keepAction, keepTokens } = fork;
  const kept = keepTokens ? `${keepTokens} tokens` : Number(keepAction);
  const pending = range(count).map((number) => {
    const seed = deriveSeed(spec.seed, stream, index, turn, kept, number);
    return runner.pending(spec, index, {
      needs: [],
      replay: { record: rollouts[index], fork: { ...fork, seed } },
    });
  });
  // A novelty premium depends on the other rollouts, and settling writes to their rewards, so those are copied.
  const others = runner.config.rewards.novelty > 0 ? rollouts.map(withOwnRewards) : undefined;
  const forks = await actor.play(pending);
  for (const rollout of forks) runner.settle(spec, others?.with(index, rollout) ?? [rollout]);
  return forks;
}

function withOwnRewards(rollout: Rollout): Rollout {
  const episodes = rollout.episodes.map((episode) => ({
    ...episode,
    turns: episode.turns.map((turn) => ({ ...turn, reward: { ...turn.reward } })),
  }));
  return { ...rollout, episodes };
}

/** The reward from a turn to the end. */
export function returnFrom(rollout: Rollout, turn: number): number {
  return sum(turnsOf(rollout).slice(turn).map(turnReward));
}

export async function forkReturns(...args: Parameters<typeof playForks>): Promise<number[]> {
  return (await playForks(...args)).map((rollout) => returnFrom(rollout, args[2].turn));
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

/** A delayed reward from an earlier turn, `owed`, arrives whatever this action is, so it is in both and cancels in Q − V. */
export function exactValues(solution: Solution, rollout: Rollout, turn: number): { q: number; v: number } {
  const { node, action, owed } = rollout.episodes[0].turns[turn].signals!.probe!;
  return { q: owed + solution.q(turn, node, action), v: owed + solution.v(turn, node) };
}

/** Gives a group's turns what these needs ask for, and returns the continuations and the tokens that it took. */
export async function measureTurns(
  group: Group,
  given: Omit<Played, 'rollouts'>,
  needs: Need[],
): Promise<{ forks: number; tokens: number }> {
  const played = { ...given, rollouts: group.rollouts };
  const { forks } = given.runner.config.credit;
  const solution = exactSolutionOf(given);
  const spent = { forks: 0, tokens: 0 };
  for (const [index, rollout] of group.rollouts.entries()) {
    for (const [turn, own] of turnsOf(rollout).entries()) {
      const value = async (keepAction: boolean, stream: string): Promise<number> => {
        const continuations = await playForks(played, index, { turn, keepAction }, forks, stream);
        const fresh = continuations.flatMap((fork) => turnsOf(fork).slice(turn + Number(keepAction)));
        spent.forks += forks;
        spent.tokens += sum(fresh.map(({ tokens }) => tokens));
        return mean(continuations.map((fork) => returnFrom(fork, turn)));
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
