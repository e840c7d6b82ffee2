/** True credit: what a turn's action was worth, measured by playing on from it many times. */
import { rewardOptions } from '../../algorithms/rewards/options';
import { mean, range, sum } from '../../core/math';
import { deriveSeed } from '../../core/rng';
import { turnReward, turnsOf, type Rollout } from '../../core/rollout';
import { sampleVariance } from '../../core/statistics';
import { Arena } from '../../training/rollouts/arena';
import type { Fork } from '../../training/rollouts/runner';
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

function differenceOf(kept: number[], redrawn: number[]): TrueCredit {
  const [q, v, forks] = [mean(kept), mean(redrawn), kept.length];
  const error = Math.sqrt((sampleVariance(kept) + sampleVariance(redrawn)) / forks);
  return { q, v, credit: q - v, error, forks };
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
    const kept = await this.returns(rollout, { turn, keepAction: true }, forks);
    return differenceOf(kept, await this.returns(rollout, { turn, keepAction: false }, forks));
  }

  /** The same for one token of a language model's turn. One token's Q is the next one's V, so their credits add up. */
  async measureToken(rollout: number, turn: number, token: number, forks: number): Promise<TrueCredit> {
    const isLast = token + 1 === turnsOf(this.played[rollout])[turn].tokens;
    const next = isLast ? { turn, keepAction: true } : { turn, keepAction: false, keepTokens: token + 1 };
    const kept = await this.returns(rollout, next, forks);
    return differenceOf(
      kept,
      await this.returns(rollout, { turn, keepAction: false, keepTokens: token }, forks),
    );
  }

  /** The reward from the fork's turn to the end of the rollout, in each continuation. */
  private async returns(index: number, fork: Omit<Fork, 'seed'>, forks: number): Promise<number[]> {
    const { arena, spec, actor, played } = this;
    const { turn, keepAction, keepTokens } = fork;
    const stream = keepTokens ? `${keepTokens} tokens` : Number(keepAction);
    const seats = range(forks).map((count) =>
      arena.seat(spec, index, {
        fork: { ...fork, seed: deriveSeed(spec.seed, 'fork', index, turn, stream, count) },
      }),
    );
    return (await actor.play(seats)).map((rollout) => {
      // A novelty premium depends on the other rollouts of the group, which stay as they were played.
      arena.settle(spec, played.with(index, rollout));
      return sum(turnsOf(rollout).slice(turn).map(turnReward));
    });
  }
}
