import { useEffect, useRef, useState } from 'react';
import { messageOf } from '../../../core/errors';
import { clamp, range } from '../../../core/math';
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
const REDRAW_MS = 150;

/** Shares numbered jobs among workers that live only as long as the jobs do. Each job has its own seed. */
export function useJobs<Result>(): Jobs<Result> {
  const [state, setState] = useState<Omit<Jobs<Result>, 'start' | 'cancel'>>({
    results: [],
    done: 0,
    count: 0,
    running: false,
  });
  const stop = useRef<() => void>(undefined);
  useEffect(() => () => stop.current?.(), []);

  const start: Jobs<Result>['start'] = async (subject, count, job) => {
    stop.current?.();
    const pool = range(clamp(navigator.hardwareConcurrency, 1, MOST_WORKERS)).map(() =>
      openWorker<typeof TruthRole>('truth'),
    );
    const results: Result[] = [];
    let [next, done, running] = [0, 0, true];
    const publish = (error?: string): void =>
      setState({ results: [...results], done, count, running, error });
    const timer = setInterval(() => publish(), REDRAW_MS);
    const finish = (error?: string): void => {
      if (!running) return;
      running = false;
      clearInterval(timer);
      for (const worker of pool) worker.close();
      publish(error);
    };
    stop.current = finish;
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
  };
  return { ...state, start, cancel: () => stop.current?.() };
}
