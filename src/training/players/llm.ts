/** A model's run: play, credit, report. It is the training loop without the update. */
import { adaptedThreshold, adaptsAt, movesOf, NEVER_CUTS } from '../../algorithms/truncation/adaptive';
import { InputError } from '../../core/errors';
import { range } from '../../core/math';
import type { Group, Rollout } from '../../core/rollout';
import { Client } from '../../policies/llm/client';
import { Gateway, sleep, type Asked } from '../../policies/llm/gateway';
import { trainingSpecs } from '../loop';
import type { GroupSpec } from '../../rollouts/spec';
import type { Run } from '../run';
import { creditBatch } from './credit';
import { loadRunner, readJob, type Job } from './job';
import { isScored, playerName, spendingOf, UNFINISHED, withBatch, type BatchProgress } from './llmRun';
import { playRemoteRollout, type Table } from './rollout';

const REPORT_EVERY = 200;

export interface Listener {
  /** The batch being played, as its turns arrive. `withBatch` adds it to the run. */
  onBatch?(progress: BatchProgress): void;
  /** The whole run, as often as `onBatch`. */
  onRun?(run: Run): void;
  onBatchEnd?(run: Run, update: number): void;
  onRetry?(fault: string, seconds: number): void;
  /** A request was not sent as asked, or could not be checked. Each warning comes once. */
  onWarning?(warning: string): void;
  /** When the oldest unanswered request went out, or undefined if there is none. */
  onWaiting?(since: number | undefined): void;
}

export interface Outcome {
  run: Run;
  /** Why it ended early, with the remedy. */
  halt?: string;
}

/** Works through the jobs in order, so many at a time, until they run out or `goesOn` says no. */
async function inParallel(
  jobs: (() => Promise<void>)[],
  width: number,
  goesOn: () => boolean,
): Promise<void> {
  const lane = async (): Promise<void> => {
    while (jobs.length > 0 && goesOn()) await jobs.shift()!();
  };
  await Promise.all(range(width).map(lane));
}

/** Plays whatever the run still lacks. It needs a tfjs backend, and never throws for a fault of the service. */
export async function playRemote(
  start: Run,
  given: Job,
  stop: AbortSignal,
  listener: Listener = {},
): Promise<Outcome> {
  const { policy, judge, prompts, limits, temperature } = readJob(given);
  const player = playerName(policy, judge);
  if (start.player !== undefined && start.player !== player)
    throw new InputError(`This run was played by ${start.player}, so ${player} cannot resume it.`);

  let run: Run = { ...start, player };
  let changed = false;
  const { config } = run;
  const ending = new AbortController();
  const gateway = new Gateway({
    limits,
    signal: AbortSignal.any([stop, ending.signal]),
    spent: spendingOf(run),
    onSpending: () => (changed = true),
    onRetry: listener.onRetry,
    onWarning: listener.onWarning,
    onWaiting: listener.onWaiting,
  });
  const asking =
    (asked: Asked): Table['askPolicy'] =>
    (dialogue) =>
      gateway.ask(asked, dialogue);
  const askJudge = judge && asking({ client: new Client(judge), role: 'judge' });
  const table: Table = {
    setup: run,
    runner: await loadRunner(run, judge !== undefined),
    prompts,
    askPolicy: asking({ client: new Client(policy), role: 'policy', temperature }),
    askJudge,
  };

  async function playBatch(update: number, specs: GroupSpec[]): Promise<Group[]> {
    const earlier = run.samples.filter((sample) => sample.update === update);
    const played: Rollout[][] = specs.map((_, g) => [...(earlier[g]?.group.rollouts ?? [])]);
    const report = async (): Promise<Group[]> => {
      changed = false;
      const groups = specs
        .map((spec, g) => table.runner.settle(spec, structuredClone(played[g])))
        .filter((group) => group.rollouts.length > 0);
      const batch = await creditBatch(
        table.runner,
        update,
        groups,
        (rollout) => rollout.unscored !== UNFINISHED,
      );
      const progress = { ...batch, spending: gateway.spending };
      run = withBatch(run, progress);
      listener.onBatch?.(progress);
      listener.onRun?.(run);
      return groups;
    };

    const jobs = specs.flatMap((spec, g) =>
      range(spec.rollouts)
        .filter((index) => !played[g][index] || !isScored(played[g][index]))
        .map((index) => async () => {
          const keep = (rollout: Rollout): void => {
            played[g][index] = rollout;
            changed = true;
          };
          keep(played[g][index] ?? { episodes: [], unscored: UNFINISHED });
          keep(await playRemoteRollout(table, spec, index, played[g][index], keep));
        }),
    );
    if (jobs.length === 0) return earlier.map((sample) => sample.group);

    const over = new AbortController();
    const reporting = async (): Promise<void> => {
      while (!over.signal.aborted) {
        await sleep(REPORT_EVERY, over.signal);
        if (changed && !over.signal.aborted) await report();
      }
    };
    const playing = inParallel(jobs, limits.concurrency, () => !gateway.halt).finally(() => over.abort());
    await Promise.all([playing, reporting()]);
    return report();
  }

  try {
    let threshold: number | undefined;
    for (let update = 1; update <= config.updates && !gateway.halt; update++) {
      // Playing a batch twice would be paid for twice, so the one that sets ε is itself left uncut.
      const adapts = adaptsAt(update, table.runner.registry.rules[config.truncation.rule], config.truncation);
      const specs = trainingSpecs(config, { update: update - 1, threshold, ...(adapts && NEVER_CUTS) });
      const groups = await playBatch(update, specs);
      listener.onBatchEnd?.(run, update);
      if (!gateway.halt && !groups.some((group) => group.rollouts.some(isScored)))
        return {
          run,
          halt: 'No rollout of this batch could be scored, so the run stopped before spending more.',
        };
      if (adapts) threshold = adaptedThreshold(groups.flatMap(movesOf), config.truncation) ?? threshold;
    }
    return { run, halt: gateway.halt?.message };
  } finally {
    // After a bug of ours, the other rollouts must not go on spending.
    ending.abort();
  }
}
