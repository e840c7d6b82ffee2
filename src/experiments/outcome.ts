/** One run of a comparison, boiled down to what its tables need. */
import { mean } from '../core/math';
import { evaluate, type Evaluation } from '../training/evaluate';
import { START } from '../training/length';
import { updates } from '../training/loop';
import { LocalPolicy } from '../training/players/local';
import type { Registry } from '../training/registry';
import { Runner } from '../rollouts/runner';
import { localSource } from '../training/source';
import type { Setup } from '../rollouts/spec';
import type { Config } from '../training/config/schema';
import type { UpdateMetrics } from '../training/run';
import { areaUnder, rolloutsToTarget } from './race';

export interface Outcome {
  after: Evaluation;
  rolloutsToTarget: number | null;
  /** In the whole run, forks and dropped ones included. */
  rollouts: number;
  updates: number;
  /** Generated in the whole run. */
  tokens: number;
  /** The training reward of each update. */
  curve: { update: number; tokens: number; reward: number }[];
  /** The means over training. */
  meanReward: number;
  truncatedShare: number;
}

/**
 * With `stopsAtTarget` only `rolloutsToTarget` is of the whole run. The last policy is evaluated under `judged`, which
 * may allow more turns than training did.
 */
export async function trainToOutcome(
  setup: Setup,
  target: number,
  stopsAtTarget: boolean,
  registry?: Registry,
  judged: Config = setup.config,
): Promise<Outcome> {
  const { config } = setup;
  const policy = await LocalPolicy.open({ config, dataset: setup.dataset }, { registry });
  const history: UpdateMetrics[] = [];
  for await (const { metrics } of updates(policy)) {
    history.push(metrics);
    if (stopsAtTarget && rolloutsToTarget({ history }, target) !== null) break;
  }
  const judge = localSource(await Runner.load({ ...setup, config: judged }, { registry }));
  const after = await evaluate(policy.save().policy.network, judged, judge);
  const spent = history.at(-1) ?? START;
  return {
    after,
    rolloutsToTarget: rolloutsToTarget({ history, after }, target),
    rollouts: spent.rollouts,
    updates: spent.update,
    tokens: spent.decisions,
    curve: history.map(({ update, decisions, reward }) => ({ update, tokens: decisions, reward })),
    meanReward: areaUnder({ history }),
    truncatedShare: mean(history.map(({ truncatedShare }) => truncatedShare)),
  };
}
