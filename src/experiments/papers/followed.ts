/** One run, followed on evaluation tasks as it trains. A cut lowers the training reward, so that would mislead. */
import { mean, range, ratio, sum } from '../../core/math';
import type { Config } from '../../training/config/schema';
import { evaluate, evaluationSpecs, type Evaluation } from '../../training/evaluate';
import { updates } from '../../training/loop';
import { LocalPolicy } from '../../training/players/local';
import { Runner } from '../../rollouts/runner';
import { localSource } from '../../training/source';
import { summarise } from '../../rollouts/tally';

const CHECK_EVERY = 4;
const CHECK_ROLLOUTS = 150;

export interface Followed {
  after: Evaluation;
  checks: { decisions: number; reward: number }[];
  /** The share of training rollouts that were cut, and their mean length. */
  cut: number;
  turns: number;
  /** How many training rollouts ended on each turn. */
  endings: number[];
}

/** It trains under `config`, and is judged under `judged`, which may allow more turns. */
export async function follow(config: Config, judged: Config): Promise<Followed> {
  const policy = await LocalPolicy.open({ config });
  const judge = localSource(await Runner.load({ config: judged }));
  const unseen = evaluationSpecs(judged, CHECK_ROLLOUTS);
  const checks: Followed['checks'] = [];
  const [cut, turns, endings]: number[][] = [[], [], []];
  const check = async (decisions: number): Promise<void> => {
    const { reward } = summarise(await judge.tallies(unseen, { policy: policy.save().policy.network }));
    checks.push({ decisions, reward });
  };
  await check(0);
  for await (const { metrics } of updates(policy)) {
    cut.push(metrics.truncatedShare);
    turns.push(metrics.turns);
    for (const counts of Object.values(metrics.stops))
      counts.forEach((count, turn) => (endings[turn] = (endings[turn] ?? 0) + count));
    if (metrics.update % CHECK_EVERY === 0) await check(metrics.decisions);
  }
  const after = await evaluate(policy.save().policy.network, judged, judge);
  return { after, checks, cut: mean(cut), turns: mean(turns), endings };
}

/** The decisions spent when the evaluation's reward first reaches the target, interpolated between checks. */
export function decisionsTo({ checks }: Pick<Followed, 'checks'>, target: number): number | null {
  const at = checks.findIndex(({ reward }) => reward >= target);
  if (at <= 0) return checks[at]?.decisions ?? null;
  const [before, after] = [checks[at - 1], checks[at]];
  const share = (target - before.reward) / (after.reward - before.reward);
  return before.decisions + share * (after.decisions - before.decisions);
}

const meanOver = (endings: number[], of: (turn: number) => number): number =>
  ratio(sum(endings.map((count, turn) => count * of(turn))), sum(endings));

/** The chance per turn that would cut this share of the uncut rollouts. The last two turns are never cut. */
export function matchingChance(endings: number[], share: number, turnLimit: number): number {
  const cutBy = (chance: number): number =>
    meanOver(endings, (turn) => 1 - (1 - chance) ** Math.min(turn, turnLimit - 2));
  return (range(1000).find((step) => cutBy(step / 1000) >= share) ?? 1000) / 1000;
}

/** The turn limit under which the uncut rollouts would be closest to this mean length. */
export function matchingLimit(endings: number[], turns: number, turnLimit: number): number {
  const gap = (limit: number): number =>
    Math.abs(meanOver(endings, (turn) => Math.min(turn + 1, limit)) - turns);
  return range(turnLimit - 1)
    .map((less) => turnLimit - less)
    .reduce((best, limit) => (gap(limit) < gap(best) ? limit : best));
}
