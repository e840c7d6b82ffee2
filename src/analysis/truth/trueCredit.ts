/** True credit: what a turn's action was worth, measured by playing on from it many times. */
import { rewardOptions } from '../../algorithms/rewards/options';
import { mean, range, sum } from '../../core/math';
import { deriveSeed } from '../../core/rng';
import { turnReward, turnsOf, type Rollout } from '../../core/rollout';
import { sampleVariance } from '../../core/statistics';
import { Arena } from '../../training/rollouts/arena';
import type { GroupSpec, Networks, Setup } from '../../training/rollouts/spec';
import type { TrueReward, TrueCredit } from './measures';
import type { Actor } from '../../policies/contract';
import type { Registry } from '../../training/registry';

/** The arena whose rewards are the objective. Shaping is settled after play, so the rollouts are the same. */
export function loadObjective(
  { config, dataset }: Setup,
  objective: TrueReward,
  registry?: Registry,
): Promise<Arena> {
  return Arena.load(
    {
      dataset,
      config: objective === 'shaped' ? config : { ...config, rewards: rewardOptions.parse({}) },
    },
    { registry },
  );
}

/** One group under a frozen policy, to fork at any of its turns. */
export class Forker {
  private constructor(
    private readonly arena: Arena,
    private readonly spec: GroupSpec,
    private readonly actor: Actor,
    readonly played: Rollout[],
  ) {}

  static async replay(arena: Arena, spec: GroupSpec, { policy }: Networks): Promise<Forker> {
    const actor = await arena.actor({ policy });
    return new Forker(arena, spec, actor, (await arena.playGroup(spec, actor)).rollouts);
  }

  /** Q − V, from `forks` continuations that keep the turn's action and as many that draw it again. */
  async measure(rollout: number, turn: number, forks: number): Promise<TrueCredit> {
    const kept = await this.returns(rollout, turn, true, forks);
    const redrawn = await this.returns(rollout, turn, false, forks);
    const [q, v] = [mean(kept), mean(redrawn)];
    const error = Math.sqrt((sampleVariance(kept) + sampleVariance(redrawn)) / forks);
    return { q, v, credit: q - v, error, forks };
  }

  /** The reward from `turn` to the end of the rollout, in each continuation. */
  private async returns(index: number, turn: number, keepAction: boolean, forks: number): Promise<number[]> {
    const { arena, spec, actor, played } = this;
    const seats = range(forks).map((count) => {
      const seed = deriveSeed(spec.seed, 'fork', index, turn, Number(keepAction), count);
      return arena.seat(spec, index, { fork: { turn, keepAction, seed } });
    });
    return (await actor.play(seats)).map((rollout) => {
      // A novelty premium depends on the other rollouts of the group, which stay as they were played.
      arena.settle(spec, played.with(index, rollout));
      return sum(turnsOf(rollout).slice(turn).map(turnReward));
    });
  }
}
