/** True credit: what a turn's action was worth, measured by playing on from it many times. */
import { rewardOptions } from '../../algorithms/rewards/options';
import { mean } from '../../core/math';
import { turnsOf, type Rollout, type Turn } from '../../core/rollout';
import { sampleVariance } from '../../core/statistics';
import { Runner } from '../../rollouts/runner';
import { exactSolutionOf, exactValues, playForks, returnFrom, type Played } from '../../rollouts/forks';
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

/**
 * V = p Q + (1 − p) Q′, where Q′ follows any other token, so the credit is (1 − p)(Q − Q′). Measured in that form, it
 * cannot exceed 1 − p times the range of the returns, as a difference of two noisy means can.
 */
export function tokenCredit(probability: number, same: number[], other: number[]): Omit<TrueCredit, 'forks'> {
  const q = mean(same);
  const credit = other.length > 0 ? (1 - probability) * (q - mean(other)) : 0;
  // A few forks that agree by chance would give a variance of 0.
  const otherVariance = Math.max(sampleVariance(other), sampleVariance([...same, ...other]));
  const variance = sampleVariance(same) / same.length + otherVariance / Math.max(1, other.length);
  return { q, v: q - credit, credit, error: (1 - probability) * Math.sqrt(variance) };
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
    const points = [true, false].map((keepAction) => ({ rollout, turn, keepAction }));
    const [kept, redrawn] = await playForks(this.group, points, forks, returnFrom);
    return differenceOf(kept, redrawn);
  }

  /** The same for one token of a language model's turn. */
  async measureToken(rollout: number, turn: number, token: number, forks: number): Promise<TrueCredit> {
    const played = turnsOf(this.played[rollout])[turn];
    const isLast = token + 1 === played.tokens;
    const before = { rollout, turn, keepAction: false, keepTokens: token };
    const after = isLast ? { rollout, turn, keepAction: true } : { ...before, keepTokens: token + 1 };
    const [same, other]: number[][] = [[], []];
    // A token is a word, and the end token is the lack of one.
    const wordOf = ({ action }: Turn): string => action.split(' ')[token] ?? '';
    await playForks(this.group, [after, before], forks, (fork, point) =>
      (wordOf(turnsOf(fork)[turn]) === wordOf(played) ? same : other).push(returnFrom(fork, point)),
    );
    return { ...tokenCredit(Math.exp(played.written![token].logProb), same, other), forks };
  }
}
