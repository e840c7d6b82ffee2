/** What turns were worth: exactly where the task can be solved, and else by playing on from them. */
import type { Need } from '../algorithms/advantages/estimator';
import { mean, range, sum } from '../core/math';
import { deriveSeed } from '../core/rng';
import { turnReward, turnsOf, type Group, type Rollout } from '../core/rollout';
import type { Solution } from '../envs/probes/solve';
import type { Actor, PendingRollout } from '../policies/contract';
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

/** Where to fork which rollout of the group. Forks on different streams are independent. */
export type ForkPoint = Omit<Fork, 'seed'> & { rollout: number; stream?: string };

/**
 * Replays up to each point and plays on `count` times, and keeps what `take` makes of each fork. The actor gets the
 * forks of as many points at once as it likes.
 */
export async function playForks<Kept>(
  { runner, spec, rollouts, actor }: Played,
  points: ForkPoint[],
  count: number,
  take: (fork: Rollout, point: ForkPoint) => Kept,
): Promise<Kept[][]> {
  const pendingAt = ({ rollout, stream = 'fork', ...fork }: ForkPoint): PendingRollout[] => {
    const kept = fork.keepTokens ? `${fork.keepTokens} tokens` : Number(fork.keepAction);
    return range(count).map((number) => {
      const seed = deriveSeed(spec.seed, stream, rollout, fork.turn, kept, number);
      return runner.pending(spec, rollout, {
        needs: [],
        replay: { record: rollouts[rollout], fork: { ...fork, seed } },
      });
    });
  };
  // A novelty premium depends on the other rollouts, and settling writes to their rewards, so those are copied.
  const others = runner.config.rewards.novelty > 0 ? rollouts.map(withOwnRewards) : undefined;
  const kept: Kept[][] = [];
  while (kept.length < points.length) {
    const some = points.slice(kept.length, kept.length + Math.max(1, Math.floor(actor.together / count)));
    const played = await actor.play(some.flatMap(pendingAt));
    for (const point of some) {
      const forks = played.splice(0, count);
      for (const fork of forks) runner.settle(spec, others?.with(point.rollout, fork) ?? [fork]);
      kept.push(forks.map((fork) => take(fork, point)));
    }
  }
  return kept;
}

function withOwnRewards(rollout: Rollout): Rollout {
  const episodes = rollout.episodes.map((episode) => ({
    ...episode,
    turns: episode.turns.map((turn) => ({ ...turn, reward: { ...turn.reward } })),
  }));
  return { ...rollout, episodes };
}

/** The reward from a fork's turn to the end. */
export function returnFrom(rollout: Rollout, { turn }: Pick<Fork, 'turn'>): number {
  return sum(turnsOf(rollout).slice(turn).map(turnReward));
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
  const turns = group.rollouts.flatMap((record, rollout) =>
    turnsOf(record).map((own, turn) => ({ own, rollout, turn })),
  );
  const values = async (keepAction: boolean, stream: string): Promise<number[]> => {
    const points = turns.map(({ rollout, turn }) => ({ rollout, turn, keepAction, stream }));
    const returns = await playForks(played, points, forks, (fork, point) => {
      const fresh = turnsOf(fork).slice(point.turn + Number(keepAction));
      spent.forks++;
      spent.tokens += sum(fresh.map(({ tokens }) => tokens));
      return returnFrom(fork, point);
    });
    return returns.map(mean);
  };

  if (needs.includes('forks'))
    (await values(false, 'vine')).forEach((forked, at) => (turns[at].own.measured = { forked }));
  if (needs.includes('truth')) {
    const [q, v] = solution ? [] : [await values(true, 'oracle'), await values(false, 'oracle')];
    turns.forEach(({ own, rollout, turn }, at) => {
      const truth = solution
        ? exactValues(solution, group.rollouts[rollout], turn)
        : { q: q![at], v: v![at] };
      own.measured = { ...own.measured, ...truth };
    });
  }
  return spent;
}
