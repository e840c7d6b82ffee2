/** One run of a comparison, boiled down to what its tables need. */
import { mean } from '../core/math';
import { initialCheckpoint } from '../training/basePolicy';
import { evaluate, type Evaluation } from '../training/evaluate';
import { isOver } from '../training/length';
import { checkFits, trainStep } from '../training/loop';
import type { Registry } from '../training/registry';
import { Runner } from '../rollouts/runner';
import { localWorkshop } from '../training/source';
import type { Setup } from '../rollouts/spec';
import type { Config } from '../training/config/schema';
import { rolloutsSpent, type UpdateMetrics } from '../training/run';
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
  const workshop = localWorkshop(await Runner.load(setup, { registry }));
  let checkpoint = await initialCheckpoint(workshop);
  await checkFits(workshop, checkpoint);
  const history: UpdateMetrics[] = [];
  while (
    !isOver(config, checkpoint) &&
    !(stopsAtTarget && rolloutsToTarget({ config, history }, target) !== null)
  ) {
    const progress = await trainStep(workshop, checkpoint, false);
    checkpoint = progress.checkpoint;
    history.push(progress.metrics);
  }
  const judge = localWorkshop(await Runner.load({ ...setup, config: judged }, { registry }));
  const after = await evaluate(checkpoint.policy.network, judged, judge.source);
  return {
    after,
    rolloutsToTarget: rolloutsToTarget({ config, history, after }, target),
    rollouts: rolloutsSpent(config, checkpoint),
    updates: checkpoint.update,
    tokens: checkpoint.decisions,
    curve: history.map(({ update, decisions, reward }) => ({ update, tokens: decisions, reward })),
    meanReward: areaUnder({ history }),
    truncatedShare: mean(history.map(({ truncatedShare }) => truncatedShare)),
  };
}
