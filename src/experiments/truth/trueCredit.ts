/** True credit: what a turn's action was worth, measured by playing on from it many times. */
import { rewardOptions } from '../../algorithms/rewards/options';
import { mean } from '../../core/math';
import { turnsOf, type Rollout } from '../../core/rollout';
import { sampleVariance } from '../../core/statistics';
import { Runner } from '../../rollouts/runner';
import { exactSolutionOf, exactValues, forkReturns, type Played } from '../../rollouts/forks';
import type { GroupSpec, Networks, Setup } from '../../rollouts/spec';
import type { TrueReward, TrueCredit } from './measures';
import type { Registry } from '../../training/registry';

/** The runner whose rewards are the objective. Shaping is settled after play, so the rollouts are the same. */
export function loadObjective(
  { config, dataset }: Setup,
  objective: TrueReward,
  registry?: Registry,
): Promise<Runner> {
  return Runner.load(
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
  private constructor(private readonly group: Played) {}

  /** Without the group's recorded rollouts, the policy plays them first. */
  static async of(
    runner: Runner,
    spec: GroupSpec,
    { policy }: Networks,
    recorded?: Rollout[],
  ): Promise<Forker> {
    const actor = await runner.actor({ policy });
    const rollouts = recorded ?? (await runner.playGroup(spec, actor, { withText: true })).rollouts;
    return new Forker({ runner, spec, actor, rollouts });
  }

  get played(): Rollout[] {
    return this.group.rollouts;
  }

  /** Q − V: exact where the task can be solved, and else from forks. */
  async measure(rollout: number, turn: number, forks: number): Promise<TrueCredit> {
    const solution = exactSolutionOf(this.group);
    if (!solution) return this.fork(rollout, turn, forks);
    const { q, v } = exactValues(solution, this.played[rollout], turn);
    return { q, v, credit: q - v, error: 0, forks: 0 };
  }

  /** Q − V, from `forks` continuations that keep the turn's action and as many that draw it again. */
  async fork(rollout: number, turn: number, forks: number): Promise<TrueCredit> {
    const kept = await forkReturns(this.group, rollout, { turn, keepAction: true }, forks);
    return differenceOf(kept, await forkReturns(this.group, rollout, { turn, keepAction: false }, forks));
  }

  /** The same for one token of a language model's turn. One token's Q is the next one's V, so their credits add up. */
  async measureToken(rollout: number, turn: number, token: number, forks: number): Promise<TrueCredit> {
    const isLast = token + 1 === turnsOf(this.played[rollout])[turn].tokens;
    const next = isLast ? { turn, keepAction: true } : { turn, keepAction: false, keepTokens: token + 1 };
    const kept = await forkReturns(this.group, rollout, next, forks);
    return differenceOf(
      kept,
      await forkReturns(this.group, rollout, { turn, keepAction: false, keepTokens: token }, forks),
    );
  }
}
