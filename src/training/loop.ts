/** The training loop: play, credit, update, report. */
import { creditOf } from '../algorithms/advantages/credit';
import { adaptedThreshold, adaptsAt, NEVER_CUTS } from '../algorithms/truncation/adaptive';
import { deviceLimits, unlessDeviceLost } from './backend';
import { initialCheckpoint } from './basePolicy';
import { playingNetworks, type Checkpoint } from './checkpoint';
import type { Config } from './config/schema';
import { evaluate, randomModel } from './evaluate';
import { isOver, shareDone } from './length';
import { lossSettingsOf } from './learner/gradients';
import { learn } from './learner/learn';
import { groupFootprint, refuseTooLarge } from './learner/limits';
import { noteTokenChanges } from './learner/tokenChanges';
import type { Registry } from './registry';
import { Runner } from '../rollouts/runner';
import { screenGroups } from './dynamicSampling';
import { localSource, type RolloutSource, type Workshop } from './source';
import { groupSpecs, type GroupSpec, type Setup } from '../rollouts/spec';
import { summarise, totalOf } from '../rollouts/tally';
import { rolloutsSpent, withProgress, type Progress, type Run } from './run';

/** The groups that the update after this checkpoint plays. */
export function trainingSpecs(
  config: Config,
  { update, decisions = 0, threshold }: Pick<Checkpoint, 'update'> & Partial<Checkpoint>,
  round = 0,
): GroupSpec[] {
  const { groups, rollouts } = config.batch;
  const progress = shareDone(config, { update, decisions });
  return groupSpecs(config, `update ${update + 1}${round > 0 ? `, round ${round + 1}` : ''}`, groups, {
    split: 'train',
    rollouts,
    progress,
    threshold,
  });
}

/** Refuses a batch too large for this device, judging by one played group. */
export async function checkFits({ runner, source }: Workshop, checkpoint: Checkpoint): Promise<number> {
  const { config, registry } = runner;
  const probe = await source.batch(
    trainingSpecs(config, checkpoint).slice(0, 1),
    playingNetworks(checkpoint),
  );
  const learning = await registry.policies[checkpoint.base.kind].loadLearning();
  const footprint = groupFootprint(probe, learning.footprint?.(probe.decisions, checkpoint.base));
  return refuseTooLarge(config.batch.groups, footprint, deviceLimits());
}

/** One update. The checkpoint passed in is left as it was, so a failure loses nothing. */
export async function trainStep(
  { runner, source }: Workshop,
  checkpoint: Checkpoint,
  withSample: boolean,
): Promise<Progress> {
  const { config, registry } = runner;
  const update = checkpoint.update + 1;
  const networks = playingNetworks(checkpoint);
  const roundOf = (round: number): GroupSpec[] => trainingSpecs(config, checkpoint, round);
  const screened =
    config.batch.refills > 0 ? await screenGroups(roundOf, config.batch, source, networks) : undefined;
  const specs = screened?.specs ?? roundOf(0);
  const batch = await source.batch(specs, networks);
  // The charts and the costs count dropped groups too.
  const played = screened?.played ?? batch.tallies;

  // The sample is a group with a cut if there is one. It replays while the learner works.
  const firstCut = batch.tallies.findIndex((tally) => tally.cut);
  const shown = firstCut < 0 ? checkpoint.update % specs.length : firstCut;
  const [group, { policy, critic, credit, optimisation, trace }] = await Promise.all([
    withSample ? source.replay(specs[shown], networks) : undefined,
    learn(batch, checkpoint, config, registry, source.gradients),
  ]);
  if (group && trace) {
    const settings = await lossSettingsOf(checkpoint.base, config.loss, registry);
    await noteTokenChanges(group, shown, batch, settings, {
      before: checkpoint.policy.network,
      after: policy.network,
      trace,
    });
  }

  const decisions = checkpoint.decisions + totalOf(played, 'tokens');
  const rollouts =
    rolloutsSpent(config, checkpoint) + totalOf(played, 'rollouts') + totalOf(batch.tallies, 'forks');
  const { staleness } = config.optimiser;
  const stale = staleness > 0 ? [...checkpoint.stale, checkpoint.policy.network].slice(-staleness) : [];
  let { threshold } = checkpoint;
  if (adaptsAt(update, registry.rules[config.truncation.rule], config.truncation)) {
    const uncut = await source.batch(
      specs.map((spec) => ({ ...spec, ...NEVER_CUTS })),
      networks,
    );
    threshold = adaptedThreshold(uncut.moves, config.truncation) ?? threshold;
  }
  return {
    checkpoint: { update, decisions, rollouts, policy, critic, base: checkpoint.base, stale, threshold },
    metrics: { update, decisions, rollouts, ...summarise(played), ...credit.drift, optimisation },
    sample: group && {
      update,
      group: { ...group, step: update },
      credit: creditOf(group, shown, credit),
      origin: { spec: specs[shown], networks },
    },
  };
}

export type Evaluations = Required<Pick<Run, 'random' | 'before' | 'after'>>;

export async function evaluateCheckpoint(
  { runner, source }: Workshop,
  { base, policy }: Checkpoint,
): Promise<Evaluations> {
  const { config } = runner;
  return {
    random: await evaluate(randomModel(base, runner), config, source),
    before: await evaluate(base, config, source),
    after: await evaluate(policy.network, config, source),
  };
}

export type TrainedRun = Run & Evaluations & { checkpoint: Checkpoint };

export interface TrainOptions {
  registry?: Registry;
  source?: RolloutSource;
  /** Keep a sample of every so many updates. By default, none. */
  sampleEvery?: number;
  /** `run` includes this update. Training waits for a promise. */
  onUpdate?(progress: Progress, run: Run): unknown;
}

/** A whole run on the current tfjs backend, from the start or from the run's own checkpoint. */
export async function train(start: Setup | Run, options: TrainOptions = {}): Promise<TrainedRun> {
  const { config } = start;
  const runner = await Runner.load(start, options);
  const workshop = { runner, source: options.source ?? localSource(runner) };
  let run: Run = { history: [], samples: [], ...start };
  let checkpoint = run.checkpoint ?? (await unlessDeviceLost(() => initialCheckpoint(workshop)));
  await checkFits(workshop, checkpoint);
  while (!isOver(config, checkpoint)) {
    const withSample =
      options.sampleEvery !== undefined && (checkpoint.update + 1) % options.sampleEvery === 0;
    const progress = await unlessDeviceLost(() => trainStep(workshop, checkpoint, withSample));
    run = withProgress(run, progress);
    await options.onUpdate?.(progress, run);
    checkpoint = progress.checkpoint;
  }
  return { ...run, checkpoint, ...(await unlessDeviceLost(() => evaluateCheckpoint(workshop, checkpoint))) };
}
