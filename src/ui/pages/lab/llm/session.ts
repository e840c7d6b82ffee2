/** Drives the worker that talks to the model. Every request follows from a click. */
import { proxy } from 'comlink';
import { create } from 'zustand';
import { isError, messageOf, WorkerDied } from '../../../../core/errors';
import { readAddress, type Connection } from '../../../../policies/llm/connection';
import { knock } from '../../../../policies/llm/transport';
import { configure } from '../../../../training/config/edit';
import type { Config } from '../../../../training/config/schema';
import { readJob, type Job } from '../../../../policies/llm/job';
import {
  playerName,
  remoteSize,
  withBatch,
  withoutCritic,
  type BatchProgress,
  type Size,
} from '../../../../training/players/llmRun';
import type { Run } from '../../../../training/run';
import type { Calls } from '../../../../core/calls';
import type { Connection as WorkerConnection } from '../../../../workers/connection';
import { openWorker } from '../../../../workers/open';
import { onNewRun, updateRun, useLab } from '../../../shell/currentRun/store';
import { lendRun } from './borrow';
import { jobOf, remember, useLlm } from './settings';

type Role = typeof import('../../../../workers/roles/llm');

const PERMISSION_TIMEOUT = 60_000;

interface Session {
  /** Why the run did not start, or ended early. */
  halt?: string;
  retry?: string;
  /** The batch being played. */
  update?: number;
  /** When the oldest unanswered request went out, and the seconds that it may take. */
  waiting?: { since: number; timeout: number };
  /** They outlast the playing, as they bear on its results. */
  warnings: string[];
}

const IDLE: Session = {
  halt: undefined,
  retry: undefined,
  update: undefined,
  waiting: undefined,
  warnings: [],
};
export const useSession = create<Session>(() => IDLE);

let worker: WorkerConnection<Role> | undefined;
/** Rises with each Stop, which may come while the page still waits for a permission. */
let stops = 0;

/** The worker starts on first use, and again after it has died. */
export async function inWorker<Result>(work: (api: Calls<Role>) => Promise<Result>): Promise<Result> {
  worker ??= openWorker<Role>('llm');
  try {
    return await work(worker.api);
  } catch (error) {
    if (isError(error, WorkerDied)) worker = undefined;
    throw error;
  }
}

/** A public page needs the user's permission to reach a local server, and a worker cannot ask for it. */
export async function askForLocalAccess(
  { baseUrl }: Pick<Connection, 'baseUrl'>,
  cancelled?: AbortSignal,
): Promise<void> {
  const address = readAddress(baseUrl);
  if (location.protocol === 'https:' && address.startsWith('http:'))
    await knock(address, AbortSignal.any([AbortSignal.timeout(PERMISSION_TIMEOUT), cancelled ?? []].flat()));
  cancelled?.throwIfAborted();
}

/** The config that Start or Resume would play. */
export function playedConfig(
  { config, player }: Pick<Run, 'config' | 'player'>,
  size: Partial<Size>,
): Config {
  return player ? config : withoutCritic(configure(config, { ...remoteSize(config), ...size }));
}

async function play(job: Job, generation: number): Promise<void> {
  const { run: start } = useLab.getState();
  const { policy, judge } = useLlm.getState();
  // Reports travel apart from the result, so a late one could undo it.
  let playing = true;
  const isCurrent = (): boolean => playing && useLab.getState().generation === generation;
  const onBatch = (progress: BatchProgress): void => {
    if (!isCurrent()) return;
    const wasAnswered = progress.spending?.inputTokens !== useLab.getState().run.spending?.inputTokens;
    updateRun(generation, (run) => withBatch(run, progress));
    useSession.setState({ update: progress.update, ...(wasAnswered && { retry: undefined }) });
  };
  const onRetry = (fault: string, seconds: number): void => {
    if (isCurrent()) useSession.setState({ retry: `Trying again after ${seconds.toFixed(1)} s. ${fault}` });
  };
  const onWarning = (warning: string): void => {
    if (useLab.getState().generation === generation)
      useSession.setState(({ warnings }) => ({ warnings: [...warnings, warning] }));
  };
  const onWaiting = (since?: number): void => {
    if (isCurrent())
      useSession.setState({ waiting: since ? { since, timeout: job.limits.timeout } : undefined });
  };

  useSession.setState(IDLE);
  useLab.setState({ target: start.config.updates });
  const { run, halt } = await inWorker(async (api) => {
    const stopsBefore = stops;
    for (const connection of [job.policy, job.judge ?? []].flat()) await askForLocalAccess(connection);
    if (stops !== stopsBefore) return { run: undefined, halt: undefined };
    return api.play(start, job, proxy(onBatch), proxy(onRetry), proxy(onWarning), proxy(onWaiting));
  }).catch((error) => ({ run: undefined, halt: messageOf(error) }));

  if (!isCurrent()) return;
  playing = false;
  if (run) updateRun(generation, () => ({ ...run, config: start.config, dataset: start.dataset }));
  if (run?.history.length) remember(job.judge ? { policy, judge } : { policy });
  useSession.setState(({ warnings }) => ({ ...IDLE, warnings, halt }));
  useLab.setState({ target: null });
}

/** Starts the run on the page, or resumes it. */
export function start(): void {
  const settings = useLlm.getState();
  try {
    const config = playedConfig(useLab.getState().run, settings.size);
    const job = readJob(jobOf(settings, config));
    void play(job, lendRun(config, playerName(job.policy, job.judge)));
  } catch (error) {
    useSession.setState({ halt: messageOf(error) });
  }
}

export function stop(): void {
  stops++;
  worker?.api.stop().catch(() => undefined);
}

// A run that has left the page must not go on spending.
onNewRun(() => {
  stop();
  useSession.setState(IDLE);
});
