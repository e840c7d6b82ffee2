/** A remote model as the player of a run. It has no update, and every group that it plays is kept. */
import PQueue from 'p-queue';
import { OWN } from '../../algorithms/advantages/methods/own';
import { InputError, messageOf, ServiceError } from '../../core/errors';
import { range } from '../../core/math';
import type { Group, Rollout } from '../../core/rollout';
import type { Actor } from '../../policies/contract';
import { Client } from '../../policies/llm/client';
import { Fault, isInterruption } from '../../policies/llm/faults';
import { Gateway, sleep, type Asked } from '../../policies/llm/gateway';
import { readJob, type Job } from '../../policies/llm/job';
import type { Message, Reply } from '../../policies/llm/reply';
import { textActor } from '../../policies/llm/textPlayer';
import { batchOf, type PlayedBatch } from '../../rollouts/batch';
import { Runner } from '../../rollouts/runner';
import type { GroupSpec, Setup } from '../../rollouts/spec';
import { START } from '../length';
import { updates } from '../loop';
import { missingSignals } from '../ownSignals';
import type { Registry } from '../registry';
import type { Run } from '../run';
import { creditBatch } from './credit';
import {
  isScored,
  playerName,
  spendingOf,
  UNFINISHED,
  withBatch,
  withoutCritic,
  type BatchProgress,
} from './llmRun';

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
  /** The user's estimator failed, so the run has GRPO's credit in its place. */
  estimatorFault?: string;
}

/** The job's model as an actor, and the environments with its judge. All their requests pass through the gateway. */
export async function connect(
  setup: Setup,
  job: Job,
  gateway: Gateway,
  registry?: Registry,
): Promise<{ runner: Runner; actor: Actor }> {
  const { policy, judge, prompts, limits, temperature } = job;
  const asking =
    (asked: Asked) =>
    (dialogue: Message[]): Promise<Reply> =>
      gateway.ask(asked, dialogue).catch((error: unknown) => {
        throw error instanceof Fault && isInterruption(error) ? new ServiceError(UNFINISHED) : error;
      });
  const askJudge = judge && asking({ client: new Client(judge), role: 'judge' });
  return {
    runner: await Runner.load(setup, {
      registry,
      judge: askJudge && (async (content) => (await askJudge([{ role: 'user', content }])).text),
    }),
    actor: textActor(
      prompts,
      asking({ client: new Client(policy), role: 'policy', temperature }),
      limits.concurrency,
    ),
  };
}

const isCharted = ({ unscored }: Rollout): boolean => unscored !== UNFINISHED;

/** As it would stand if the page closed now: the open episode has not met its step limit. */
function unfinished({ episodes }: Rollout): Rollout {
  return {
    episodes: episodes.with(-1, { ...episodes.at(-1)!, stop: 'service-error' }),
    unscored: UNFINISHED,
  };
}

async function playBatches(
  start: Run,
  given: Job,
  stop: AbortSignal,
  listener: Listener,
  registry?: Registry,
): Promise<Outcome> {
  const job = readJob(given);
  const player = playerName(job.policy, job.judge);
  if (start.player !== undefined && start.player !== player)
    throw new InputError(`This run was played by ${start.player}, so ${player} cannot resume it.`);

  const prompting = { prompts: job.prompts, temperature: job.temperature };
  let run: Run = { ...start, player };
  let [update, changed] = [1, false];
  const warned = new Set<string>();
  const ending = new AbortController();
  const gateway = new Gateway({
    limits: job.limits,
    signal: AbortSignal.any([stop, ending.signal]),
    spent: spendingOf(run),
    onSpending: () => (changed = true),
    onRetry: listener.onRetry,
    onWarning: listener.onWarning,
    onWaiting: listener.onWaiting,
  });
  const { runner, actor } = await connect(run, job, gateway, registry);

  function keep(batch: BatchProgress): void {
    const progress = { ...batch, spending: gateway.spending, prompting };
    run = withBatch(run, progress);
    listener.onBatch?.(progress);
    listener.onRun?.(run);
  }

  /**
   * An interrupted rollout goes on from its record. Starting it afresh would cost twice, and would favour the short
   * rollouts that faults miss.
   */
  async function play(specs: GroupSpec[]): Promise<PlayedBatch> {
    const earlier = run.samples.filter((sample) => sample.update === update);
    const played: Rollout[][] = specs.map((_, g) => [...(earlier[g]?.group.rollouts ?? [])]);
    const soFar = (): PlayedBatch => {
      changed = false;
      const groups: Group[] = specs.map((spec, g) => runner.settle(spec, structuredClone(played[g])));
      return batchOf(
        groups.filter(({ rollouts }) => rollouts.length > 0),
        isCharted,
      );
    };
    const finish = async (g: number, index: number): Promise<void> => {
      if (gateway.halt || (played[g][index] && isScored(played[g][index]))) return;
      const record = (played[g][index] ??= { episodes: [], unscored: UNFINISHED });
      const onTurn = (rollout: Rollout): void =>
        void ([played[g][index], changed] = [unfinished(rollout), true]);
      const pending = runner.pending(specs[g], index, { withText: true, replay: { record }, onTurn });
      [played[g][index]] = await actor.play([pending]);
      changed = true;
    };

    const over = new AbortController();
    const reporting = async (): Promise<void> => {
      while (!over.signal.aborted) {
        await sleep(REPORT_EVERY, over.signal);
        if (changed && !over.signal.aborted) keep(await creditBatch(runner, update, soFar()));
      }
    };
    const jobs = specs.flatMap((spec, g) => range(spec.rollouts).map((index) => () => finish(g, index)));
    const playing = new PQueue({ concurrency: actor.together }).addAll(jobs).finally(() => over.abort());
    await Promise.all([playing, reporting()]);
    return soFar();
  }

  try {
    if (gateway.halt) return { run, halt: gateway.halt.message };
    for await (const { metrics, samples } of updates(
      { runner, play, save: () => ({}) },
      START,
      () => 'all',
    )) {
      keep({ update, metrics, samples });
      for (const warning of missingSignals(run, registry).filter((one) => !warned.has(one))) {
        warned.add(warning);
        listener.onWarning?.(warning);
      }
      listener.onBatchEnd?.(run, update);
      update++;
      if (gateway.halt) break;
      if (!samples.some(({ group }) => group.rollouts.some(isScored)))
        return {
          run,
          halt: 'No rollout of this batch could be scored, so the run stopped before spending more.',
        };
    }
    return { run, halt: (gateway.halt as Fault | undefined)?.message };
  } finally {
    // After a bug of ours, the other rollouts must not go on spending.
    ending.abort();
  }
}

/** The same rollouts, with the credit that `config` gives them. */
async function scoredAgain(run: Run, config: Run['config'], registry?: Registry): Promise<Run> {
  const runner = await Runner.load({ config, dataset: run.dataset }, { registry });
  let scored = { ...run, config };
  for (const update of new Set(run.samples.map((sample) => sample.update))) {
    const groups = run.samples.flatMap((sample) => (sample.update === update ? sample.group : []));
    const batch = await creditBatch(runner, update, batchOf(groups, isCharted));
    scored = withBatch(scored, { ...batch, spending: spendingOf(run) });
  }
  return scored;
}

/** Plays whatever the run still lacks. It needs a tfjs backend, and never throws for a fault of the service. */
export async function playRemote(
  start: Run,
  job: Job,
  stop: AbortSignal,
  listener: Listener = {},
  registry?: Registry,
): Promise<Outcome> {
  const { config } = start;
  if (config.credit.estimator !== OWN) return playBatches(start, job, stop, listener, registry);
  // The user's code may fail, so it sees the rollouts only once they are paid for and kept.
  const played = await playBatches(
    { ...start, config: withoutCritic(config) },
    job,
    stop,
    listener,
    registry,
  );
  try {
    return { ...played, run: await scoredAgain(played.run, config, registry) };
  } catch (error) {
    return {
      ...played,
      estimatorFault: `${messageOf(error)}\nNo rollout is lost: GRPO has scored them instead.`,
    };
  }
}
