/** The one loop: play, credit, update, report. Every run goes through it, whoever plays and whoever watches. */
import { creditOf, startCredit, type BatchCredit } from '../algorithms/advantages/credit';
import { OWN } from '../algorithms/advantages/methods/own';
import { adaptedThreshold, adaptsAt, NEVER_CUTS } from '../algorithms/truncation/adaptive';
import { InputError } from '../core/errors';
import { range } from '../core/math';
import type { PlayedBatch } from '../rollouts/batch';
import type { GroupSpec, Setup } from '../rollouts/spec';
import { summarise, totalOf } from '../rollouts/tally';
import { unlessDeviceLost } from './backend';
import type { Checkpoint, PolicyState, Position } from './checkpoint';
import { trainingRefusal } from './config/conflicts';
import type { Config } from './config/schema';
import { screenGroups } from './dynamicSampling';
import { endsTenth, isOver, START } from './length';
import type { Evaluations, RunPlayer, TrainablePolicy } from './players/contract';
import { LocalPolicy, type LocalOptions } from './players/local';
import { withProgress, type Progress, type Run, type Sample } from './run';
import { trainingSpecs } from './specs';

/** Text is dear, so only this many groups are played with it in the hope of showing a cut. */
const CANDIDATES = 3;

/** Whether an update keeps a group with its text, or all of them. */
type Showing = boolean | 'all';

export function samplesOf(update: number, { shown }: PlayedBatch, credit: BatchCredit): Sample[] {
  return shown.flatMap((group, index) =>
    group ? { update, group: { ...group, step: update }, credit: creditOf(group, index, credit) } : [],
  );
}

/** It prefers a group with a cut. */
function showingOne<Batch extends PlayedBatch>(batch: Batch, ids: string[]): Batch {
  const asked = batch.shown.map((group) => (group && ids.includes(group.id) ? group : undefined));
  const chosen = asked.find((group, index) => group && batch.tallies[index].cut) ?? asked.find(Boolean);
  return { ...batch, shown: batch.shown.map((group) => (group === chosen ? group : undefined)) };
}

/** A user's estimator does not say whether it compares rollouts, but its first batch shows it. */
function refuseLoneRollouts(config: Config, { turns }: PlayedBatch, { advantage }: BatchCredit): void {
  if (config.batch.rollouts > 1 || config.credit.estimator !== OWN) return;
  if (turns.reward.some(Boolean) && !advantage.some(Boolean))
    throw new InputError(
      'batch.rollouts must be at least 2, as your estimator gave groups of one nothing but zeros.',
    );
}

async function step<State>(player: RunPlayer<State>, at: Position, shows: Showing): Promise<Progress<State>> {
  const { runner, networks } = player;
  const { config, registry } = runner;
  const update = at.update + 1;
  const adapts = adaptsAt(update, registry.rules[config.truncation.rule], config.truncation);

  // Play. The adaptive rule needs uncut rollouts, and a player that cannot learn is not asked for a batch twice.
  const threshold = adapts && !player.learn ? NEVER_CUTS.threshold : at.threshold;
  const roundOf = (round: number): GroupSpec[] => trainingSpecs(config, { ...at, threshold }, round);
  const screens = player.tally && config.batch.refills > 0;
  const screened = screens
    ? await screenGroups(roundOf, config.batch, (some) => player.tally!(some))
    : undefined;
  const specs = screened?.specs ?? roundOf(0);
  const candidates = shows === 'all' ? specs.length : config.truncation.rule === 'none' ? 1 : CANDIDATES;
  const shown = range(shows ? candidates : 0).map((offset) => specs[(at.update + offset) % specs.length].id);
  const played = await player.play(specs, shown);
  const batch = shows === 'all' ? played : showingOne(played, shown);
  const uncut =
    adapts && player.learn
      ? await player.play(
          specs.map((spec) => ({ ...spec, ...NEVER_CUTS })),
          [],
        )
      : batch;

  // Credit, and the update that is queued behind it.
  const queued = await startCredit(batch.turns, config.credit, registry.estimators);
  const optimisation = await player.learn?.(batch, queued).finally(queued.read);
  const credit = await queued.read();
  if (player.learn && update === 1) refuseLoneRollouts(config, batch, credit);

  // Report. The charts and the costs count dropped groups too.
  const tallies = screened?.played ?? batch.tallies;
  const spent = {
    update,
    decisions: at.decisions + totalOf(tallies, 'tokens') + totalOf(batch.tallies, 'forkTokens'),
    rollouts: at.rollouts + totalOf(tallies, 'rollouts') + totalOf(batch.tallies, 'forks'),
  };
  const adapted = adapts ? adaptedThreshold(uncut.moves, config.truncation) : undefined;
  return {
    checkpoint: { ...spent, ...(await player.save()), threshold: adapted ?? at.threshold },
    metrics: { ...spent, ...summarise(tallies), ...credit.drift, optimisation },
    samples: samplesOf(update, batch, credit).map((sample) => ({
      ...sample,
      origin: networks && { spec: specs.find(({ id }) => id === sample.group.id)!, networks },
    })),
  };
}

/** Goes on until `updates` or `maxTokens` is reached, or until its caller stops asking. It needs a tfjs backend. */
export async function* updates<State>(
  player: RunPlayer<State>,
  from: Position = START,
  wantsSample: (at: Position) => Showing = () => false,
): AsyncGenerator<Progress<State>> {
  const refusal = player.learn && trainingRefusal(player.runner.config, player.runner.registry);
  if (refusal) throw new InputError(refusal);
  let at = from;
  while (!isOver(player.runner.config, at)) {
    const progress = await unlessDeviceLost(() => step(player, at, wantsSample(at)));
    at = progress.checkpoint;
    yield progress;
  }
}

export type TrainedRun = Run & Evaluations & { checkpoint: Checkpoint };

export interface TrainOptions extends LocalOptions {
  /** By default, the config's own, at the run's checkpoint. */
  policy?: TrainablePolicy<PolicyState>;
  /** Keep a sample of the first update, and of each tenth of the run. */
  withSamples?: boolean;
  /** `run` includes this update. Training waits for a promise. */
  onUpdate?(progress: Progress, run: Run): unknown;
}

/** A whole run and its evaluation, from the start or from the run's own checkpoint. */
export async function train(start: Setup | Run, options: TrainOptions = {}): Promise<TrainedRun> {
  let run: Run = { history: [], samples: [], ...start };
  const policy = options.policy ?? (await LocalPolicy.open(run, options));
  let checkpoint = run.checkpoint ?? { ...START, ...(await policy.save()) };
  const wantsSample = (at: Position): boolean => options.withSamples === true && endsTenth(run.config, at);
  for await (const progress of updates(policy, checkpoint, wantsSample)) {
    ({ checkpoint } = progress);
    run = withProgress(run, progress);
    await options.onUpdate?.(progress, run);
  }
  return { ...run, checkpoint, ...(await policy.evaluate()) };
}
