import { create, type StoreApi, type UseBoundStore } from 'zustand';
import { messageOf } from '../../../core/errors';
import { clamp, range } from '../../../core/math';
import { deriveSeed } from '../../../core/rng';
import type { Calls } from '../../../workers/connection';
import { openWorker } from '../../../workers/open';
import type * as TruthRole from '../../../workers/roles/truth';

type Job<Result> = (worker: Calls<typeof TruthRole>, index: number) => Promise<Result>;

export interface Jobs<Result> {
  /** By job. Those not done yet are missing. */
  results: (Result | undefined)[];
  done: number;
  count: number;
  running: boolean;
  error?: string;
  /** Resolves with every result, or with nothing if it was cancelled or failed. */
  start(subject: TruthRole.Subject, count: number, job: Job<Result>): Promise<Result[] | undefined>;
  /** What has been measured stays. */
  cancel(): void;
}

const MOST_WORKERS = 6;
const REDRAW_MS = 250;
const MOST_REMEMBERED = 32;

/** Shares numbered jobs among workers that live only as long as the jobs do. Each job has its own seed. */
function createJobs<Result>(): UseBoundStore<StoreApi<Jobs<Result>>> {
  let stop: (() => void) | undefined;
  return create<Jobs<Result>>((set) => ({
    results: [],
    done: 0,
    count: 0,
    running: false,
    cancel: () => stop?.(),
    async start(subject, count, job) {
      stop?.();
      const size = clamp(Math.min(navigator.hardwareConcurrency, count), 1, MOST_WORKERS);
      const pool = range(size).map(() => openWorker<typeof TruthRole>('truth'));
      const results: Result[] = [];
      let [next, done, shown, running] = [0, 0, 0, true];
      const publish = (error?: string): void =>
        set({ results: [...results], done: (shown = done), count, running, error });
      const timer = setInterval(() => done > shown && publish(), REDRAW_MS);
      const finish = (error?: string): void => {
        if (!running) return;
        running = false;
        clearInterval(timer);
        for (const worker of pool) worker.close();
        publish(error);
      };
      stop = finish;
      publish();
      try {
        await Promise.all(
          pool.map(async ({ api }) => {
            await api.load(subject);
            for (let index = next++; index < count; index = next++) {
              results[index] = await job(api, index);
              done++;
            }
          }),
        );
        finish();
        return results;
      } catch (error) {
        finish(messageOf(error));
      }
    },
  }));
}

const remembered = new Map<string, ReturnType<typeof createJobs>>();
const checksums = new WeakMap<object, number>();

/** A short key for some large data. */
function checksumOf(data: object | undefined, text: () => string): number {
  if (!data) return 0;
  if (!checksums.has(data)) checksums.set(data, deriveSeed(0, text()));
  return checksums.get(data)!;
}

/** All that a measurement of the subject depends on. More updates or other code leave the built-in estimators' alone. */
export function keyOf({
  setup: { config, dataset },
  objective,
  origin: { spec, networks },
}: TruthRole.Subject): string {
  const weights = checksumOf(networks, () => `${networks.policy.weights} ${networks.critic?.weights}`);
  const tasks = checksumOf(dataset, () => JSON.stringify(dataset));
  return JSON.stringify([
    { ...config, updates: 0, credit: { ...config.credit, code: '' } },
    tasks,
    objective,
    spec,
    weights,
  ]);
}

/** The jobs outlive their view, and go on while another tab is open. The key must hold all that their results depend on. */
export function useJobs<Result>(...parts: unknown[]): Jobs<Result> {
  const key = parts.join('\n');
  const store = remembered.get(key) ?? createJobs();
  // A map keeps its order, so this makes it the newest.
  remembered.delete(key);
  remembered.set(key, store);
  // Each keystroke in the editor makes a key, and those that were never started must not push results out.
  for (const isUsed of [true, false]) {
    const idle = [...remembered].filter(
      ([, jobs]) => !jobs.getState().running && jobs.getState().count > 0 === isUsed,
    );
    for (const [oldest] of idle.slice(0, -MOST_REMEMBERED)) remembered.delete(oldest);
  }
  return store() as Jobs<Result>;
}
