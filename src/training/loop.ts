/** The training loop: play, credit, update, report. */
import { creditOf } from '../algorithms/advantages/table';
import { summarise } from './rollouts/tally';
import { ADAPTIVE_PERIOD } from '../algorithms/truncation/rules';
import { quantile } from '../core/statistics';
import { uniformNetwork } from '../policies/features/network';
import { deviceLimits } from './backend';
import { initialCheckpoint } from './basePolicy';
import { playingNetworks, type Checkpoint } from './checkpoint';
import type { Config } from './config/schema';
import { evaluate } from './evaluate';
import { learn } from './learner/learn';
import { refuseTooLarge } from './learner/limits';
import { Arena, groupSpecs, type GroupSpec, type Networks, type Setup } from './rollouts/arena';
import { localSource, type RolloutSource } from './rollouts/source';
import { withProgress, type Progress, type Run } from './run';

/** The groups that the update after this checkpoint plays. */
export function trainingSpecs(
  config: Config,
  { update, threshold }: Pick<Checkpoint, 'update' | 'threshold'>,
): GroupSpec[] {
  const { groups, rollouts } = config.batch;
  const progress = update / Math.max(1, config.updates);
  return groupSpecs(config, `update ${update + 1}`, groups, {
    split: 'train',
    rollouts,
    progress,
    threshold,
  });
}

/** Refuses a batch too large for this device, judging by one played group. */
export async function checkFits(
  config: Config,
  checkpoint: Checkpoint,
  source: RolloutSource,
): Promise<void> {
  const oneGroup = await source.batch(
    trainingSpecs(config, checkpoint).slice(0, 1),
    playingNetworks(checkpoint),
  );
  refuseTooLarge(config, oneGroup, deviceLimits());
}

/**
 * The adaptive rule's new ε, when one is due. It plays the groups again with ε = 0, which never cuts:
 * the rollouts that merely escaped the cut are the ones above ε, and by those it could only rise.
 */
async function adaptedThreshold(
  { truncation }: Config,
  update: number,
  specs: GroupSpec[],
  networks: Networks,
  source: RolloutSource,
): Promise<number | undefined> {
  if (truncation.rule !== 't3' || truncation.signal !== 'adaptive' || update % ADAPTIVE_PERIOD !== 0)
    return undefined;
  const { moves } = await source.batch(
    specs.map((spec) => ({ ...spec, threshold: 0 })),
    networks,
  );
  return moves.length > 0 ? quantile(moves, truncation.quantile) : undefined;
}

/** One update. The checkpoint passed in is left as it was, so a failure loses nothing. */
export async function trainStep(
  config: Config,
  checkpoint: Checkpoint,
  source: RolloutSource,
  withSample: boolean,
): Promise<Progress> {
  const update = checkpoint.update + 1;
  const specs = trainingSpecs(config, checkpoint);
  const networks = playingNetworks(checkpoint);
  const batch = await source.batch(specs, networks);

  // The sample is a group with a cut if there is one. It replays while the learner works.
  const firstCut = batch.tallies.findIndex((tally) => tally.cut);
  const shown = firstCut < 0 ? checkpoint.update % specs.length : firstCut;
  const [group, { policy, critic, credit, optimisation }] = await Promise.all([
    withSample ? source.replay(specs[shown], networks) : undefined,
    learn(batch, checkpoint, config),
  ]);

  const decisions = checkpoint.decisions + batch.decisions.choice.length;
  const { staleness } = config.optimiser;
  const stale = staleness > 0 ? [...checkpoint.stale, checkpoint.policy.network].slice(-staleness) : [];
  const threshold = (await adaptedThreshold(config, update, specs, networks, source)) ?? checkpoint.threshold;
  return {
    checkpoint: { update, decisions, policy, critic, base: checkpoint.base, stale, threshold },
    metrics: { update, decisions, ...summarise(batch.tallies), ...credit.drift, optimisation },
    sample: group && {
      update,
      group: { ...group, step: update },
      credit: creditOf(group, shown, batch.turns.shape, credit),
      origin: { spec: specs[shown], networks },
    },
  };
}

export type Evaluations = Required<Pick<Run, 'random' | 'before' | 'after'>>;

export async function evaluateCheckpoint(
  config: Config,
  { base, policy }: Checkpoint,
  source: RolloutSource,
): Promise<Evaluations> {
  return {
    random: await evaluate(uniformNetwork(base), config, source),
    before: await evaluate(base, config, source),
    after: await evaluate(policy.network, config, source),
  };
}

export type TrainedRun = Run & Evaluations & { checkpoint: Checkpoint };

export interface TrainOptions {
  source?: RolloutSource;
  /** Keep a sample of every so many updates. By default, none. */
  sampleEvery?: number;
  onUpdate?(progress: Progress): void;
}

/** A whole run on the current tfjs backend, from the start or from the run's own checkpoint. */
export async function train(start: Setup | Run, options: TrainOptions = {}): Promise<TrainedRun> {
  const { config } = start;
  const source = options.source ?? localSource(await Arena.load(start));
  let run: Run = { history: [], samples: [], ...start };
  let checkpoint = run.checkpoint ?? (await initialCheckpoint(config, source));
  await checkFits(config, checkpoint, source);
  while (checkpoint.update < config.updates) {
    const withSample =
      options.sampleEvery !== undefined && (checkpoint.update + 1) % options.sampleEvery === 0;
    const progress = await trainStep(config, checkpoint, source, withSample);
    options.onUpdate?.(progress);
    run = withProgress(run, progress);
    checkpoint = progress.checkpoint;
  }
  return { ...run, checkpoint, ...(await evaluateCheckpoint(config, checkpoint, source)) };
}
