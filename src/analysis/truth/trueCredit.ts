/** True credit: what a turn's action was worth, measured by playing on from it many times. */
import { rewardOptions } from '../../algorithms/rewards/options';
import { mean, sum } from '../../core/math';
import { deriveSeed } from '../../core/rng';
import { turnReward, turnsOf, type Rollout } from '../../core/rollout';
import { sampleVariance } from '../../core/statistics';
import {
  Arena,
  createActors,
  type Actors,
  type GroupSpec,
  type Networks,
  type Setup,
} from '../../training/rollouts/arena';
import type { TrueReward, TrueCredit } from './measures';

/** The arena whose rewards are the objective. Shaping is settled after play, so the rollouts are the same. */
export function loadObjective({ config, dataset }: Setup, objective: TrueReward): Promise<Arena> {
  return Arena.load({
    dataset,
    config: objective === 'shaped' ? config : { ...config, rewards: rewardOptions.parse({}) },
  });
}

/** One group under a frozen policy, to fork at any of its turns. */
export class Forker {
  private constructor(
    private readonly arena: Arena,
    private readonly spec: GroupSpec,
    private readonly actors: Actors,
    readonly played: Rollout[],
  ) {}

  static async replay(arena: Arena, spec: GroupSpec, { policy }: Networks): Promise<Forker> {
    const actors = createActors({ policy });
    return new Forker(arena, spec, actors, (await arena.playGroup(spec, actors)).rollouts);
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
    const { arena, spec, actors, played } = this;
    const returns: number[] = [];
    for (let count = 0; count < forks; count++) {
      const seed = deriveSeed(spec.seed, 'fork', index, turn, Number(keepAction), count);
      const rollout = await arena.playRollout(spec, index, actors, { fork: { turn, keepAction, seed } });
      // A novelty premium depends on the other rollouts of the group, which stay as they were played.
      arena.settle(spec, played.with(index, rollout));
      returns.push(sum(turnsOf(rollout).slice(turn).map(turnReward)));
    }
    return returns;
  }
}
