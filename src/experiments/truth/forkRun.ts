/** True credit for a remote model: forks its recorded rollouts, round by round, wherever doubt is left. */
import PQueue from 'p-queue';
import { adaptedThreshold, adaptsAt, movesOf, NEVER_CUTS } from '../../algorithms/truncation/adaptive';
import { InputError } from '../../core/errors';
import { range } from '../../core/math';
import { deriveSeed } from '../../core/rng';
import { turnsOf, type Rollout } from '../../core/rollout';
import type { Spending } from '../../policies/llm/budget';
import { Gateway, type GatewayOptions } from '../../policies/llm/gateway';
import { readJob, type Job } from '../../policies/llm/job';
import { textActor } from '../../policies/llm/textPlayer';
import { ReplayError } from '../../rollouts/replay';
import type { Runner } from '../../rollouts/runner';
import type { GroupSpec } from '../../rollouts/spec';
import { connect } from '../../training/players/llm';
import { playerName, UNFINISHED } from '../../training/players/llmRun';
import type { Registry } from '../../training/registry';
import type { Run } from '../../training/run';
import { trainingSpecs } from '../../training/specs';
import { forkSchema, forksDue, truthOf, type Forks, type RolloutTruth, type StoredFork } from './runTruth';

/** Replays before the first request. A game that draws a hidden fact at random may pass one of them by chance. */
const FEWEST_CHECKS = 16;
const MOST_FAILURES_IN_A_ROW = 8;

export interface Forked {
  forks: Forks;
  spending?: Spending;
}

export interface ForkOptions extends Pick<GatewayOptions, 'signal' | 'onRetry' | 'onWarning'> {
  registry?: Registry;
  /** After each reply, so that nothing which was paid for is lost. */
  onFork?(id: string, fork: StoredFork, spending: Spending): void;
}

/** The spec of each of the run's samples, with the adaptive threshold that its batch was played under. */
function specsOf({ config, registry }: Runner, { samples }: Run): GroupSpec[] {
  let threshold: number | undefined;
  return [...new Set(samples.map(({ update }) => update))].flatMap((update) => {
    const groups = samples.flatMap((sample) => (sample.update === update ? sample.group : []));
    const adapts = adaptsAt(update, registry.rules[config.truncation.rule], config.truncation);
    const specs = trainingSpecs(config, { update: update - 1, threshold, ...(adapts && NEVER_CUTS) });
    if (adapts) threshold = adaptedThreshold(groups.flatMap(movesOf), config.truncation) ?? threshold;
    return groups.map(({ id }) => specs.find((spec) => spec.id === id)!);
  });
}

/** It never throws for a fault of the service: `halt` says why it ended early. */
export async function forkRun(
  run: Run,
  given: Job,
  earlier: Forked,
  { registry, onFork, signal, ...listener }: ForkOptions,
): Promise<Required<Forked> & { halt?: string; failed: number }> {
  const job = readJob(given);
  const player = playerName(job.policy, job.judge);
  if (run.player !== player)
    throw new InputError(
      `This run was played by ${run.player}. A turn's worth depends on who plays on, so ${player} cannot fork it.`,
    );
  const forks = { ...earlier.forks };
  const ending = new AbortController();
  const gateway = new Gateway({
    ...listener,
    limits: job.limits,
    signal: AbortSignal.any([signal, ending.signal]),
    spent: earlier.spending,
  });
  const { runner, actor } = await connect(run, job, gateway, registry);
  const specs = specsOf(runner, run);
  const queue = new PQueue({ concurrency: actor.together });
  const recordOf = ({ group, rollout }: RolloutTruth): Rollout => run.samples[group].group.rollouts[rollout];
  const failures = { inAll: 0, inARow: [] as string[] };
  const hasHalted = (): boolean =>
    gateway.halt !== undefined || failures.inARow.length >= MOST_FAILURES_IN_A_ROW;

  /** Says which rollout it was. */
  const replaying = <Result>(truth: RolloutTruth, work: Promise<Result>): Promise<Result> =>
    work.catch((error: unknown) => {
      if (error instanceof ReplayError)
        error.message = `Rollout ${truth.rollout + 1} of group ${truth.group + 1}: ${error.message}`;
      throw error;
    });

  /** The whole record, with no request, so that an environment that cannot be forked costs nothing. */
  async function check(truth: RolloutTruth): Promise<void> {
    const fork = { turn: truth.credits.length, keepAction: true, seed: 0 };
    const silent = textActor(job.prompts, () => {
      throw new ReplayError(
        'The game was over when it was recorded, and goes on now, so it cannot be forked.',
      );
    });
    const replay = { record: recordOf(truth), fork };
    const [{ unscored }] = await silent.play([
      runner.pending(specs[truth.group], truth.rollout, { needs: [], replay }),
    ]);
    if (unscored) throw new InputError(`The run could not be replayed, so nothing was forked. ${unscored}`);
  }

  async function playOn(truth: RolloutTruth, point: number, id: string): Promise<void> {
    if (hasHalted()) return;
    const turn = Math.max(0, point - 1);
    const keep = (rollout: Rollout, isDone = false): void => {
      const { closing } = rollout.episodes.at(-1)!;
      forks[id] = forkSchema.parse({
        of: truth.name,
        point,
        turns: turnsOf(rollout).slice(turn),
        closing,
        isDone,
      });
      onFork?.(id, forks[id], gateway.spending);
    };
    const replay = {
      record: recordOf(truth),
      fork: { turn, keepAction: point > 0, seed: deriveSeed(specs[truth.group].seed, id) },
      then: forks[id]?.turns.slice(point - turn),
    };
    const pending = runner.pending(specs[truth.group], truth.rollout, {
      withText: true,
      replay,
      onTurn: keep,
    });
    const [played] = await actor.play([pending]);
    if (played.unscored === undefined) {
      keep(played, true);
      if (point < truth.credits.length) failures.inARow = [];
    } else if (played.unscored !== UNFINISHED) {
      forks[id] ??= { of: truth.name, point, turns: [], isDone: false };
      failures.inAll++;
      failures.inARow.push(played.unscored);
    }
  }

  try {
    const start = truthOf(run, forks);
    if (start.length === 0) throw new InputError('This run has no scored rollout to fork.');
    const checked = range(Math.ceil(FEWEST_CHECKS / start.length)).flatMap(() => start);
    await queue.addAll(checked.map((truth) => () => replaying(truth, check(truth))));
    const unfinished = Object.entries(forks).flatMap(([id, { of, point, isDone }]) => {
      const truth = start.find(({ name }) => name === of);
      return truth && !isDone ? () => replaying(truth, playOn(truth, point, id)) : [];
    });
    await queue.addAll(unfinished);

    for (let round = 0; !hasHalted(); round++) {
      const due = forksDue(truthOf(run, forks), forks, round, actor.together);
      if (due.length === 0) break;
      await queue.addAll(
        due.map(
          ({ truth, point, id }) =>
            () =>
              replaying(truth, playOn(truth, point, id)),
        ),
      );
    }
    const halt =
      gateway.halt?.message ?? (hasHalted() ? `Forks keep failing. ${failures.inARow.at(-1)}` : undefined);
    return { forks, spending: gateway.spending, halt, failed: failures.inAll };
  } finally {
    // After a replay that differs, the other forks must not go on spending.
    queue.clear();
    ending.abort();
    await queue.onIdle();
  }
}
