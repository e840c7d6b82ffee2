/** One run of a comparison, boiled down to what its tables need. */
import { initialCheckpoint } from '../training/basePolicy';
import { evaluate, type Evaluation } from '../training/evaluate';
import { checkFits, trainStep } from '../training/loop';
import type { Registry } from '../training/registry';
import { Arena } from '../rollouts/arena';
import { localWorkshop } from '../rollouts/source';
import type { Setup } from '../rollouts/spec';
import { rolloutsSpent, type UpdateMetrics } from '../training/run';
import { areaUnder, rolloutsToTarget } from './race';

export interface Outcome {
  after: Evaluation;
  rolloutsToTarget: number | null;
  /** In the whole run, forks and dropped ones included. */
  rollouts: number;
  /** The mean over training. */
  meanReward: number;
}

/** With `stopsAtTarget` only `rolloutsToTarget` is of the whole run. */
export async function trainToOutcome(
  setup: Setup,
  target: number,
  stopsAtTarget: boolean,
  registry?: Registry,
): Promise<Outcome> {
  const { config } = setup;
  const workshop = localWorkshop(await Arena.load(setup, { registry }));
  let checkpoint = await initialCheckpoint(workshop);
  await checkFits(workshop, checkpoint);
  const history: UpdateMetrics[] = [];
  while (
    checkpoint.update < config.updates &&
    !(stopsAtTarget && rolloutsToTarget({ config, history }, target) !== null)
  ) {
    const progress = await trainStep(workshop, checkpoint, false);
    checkpoint = progress.checkpoint;
    history.push(progress.metrics);
  }
  const after = await evaluate(checkpoint.policy.network, config, workshop.source);
  return {
    after,
    rolloutsToTarget: rolloutsToTarget({ config, history, after }, target),
    rollouts: rolloutsSpent(config, checkpoint),
    meanReward: areaUnder({ history }),
  };
}
