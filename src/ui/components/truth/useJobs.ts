import { useMemo } from 'react';
import { create } from 'zustand';
import { messageOf } from '../../../core/errors';
import { range } from '../../../core/math';
import type { Calls } from '../../../workers/connection';
import { openWorker } from '../../../workers/open';
import type * as TruthRole from '../../../workers/roles/truth';
import { keepParts, loadParts, measuredKey, useResult } from '../../shell/results/results';

type Job<Result> = (worker: Calls<typeof TruthRole>, index: number) => Promise<Result>;

/** The jobs that were last asked for. `variant` is whatever else their results depend on, such as the number of forks. */
interface Asked {
  count: number;
  variant?: number | boolean;
}

export interface Jobs<Result> extends Asked {
  /** By job. Those not done yet are missing. */
  results: (Result | undefined)[];
  done: number;
  /** Those from before a reload are back. */
  isLoaded: boolean;
  running: boolean;
  error?: string;
  /** Does those that are not done. Resolves with every result, or with nothing if it was cancelled or failed. */
  start(subject: TruthRole.Subject, asked: Asked, job: Job<Result>): Promise<Result[] | undefined>;
  /** What has been measured stays. */
  cancel(): void;
}

const MOST_WORKERS = 6;
const REDRAW_MS = 250;
const NONE: Asked = { count: 0 };

const useWork = create<Record<string, { stop?(): void; error?: string } | undefined>>(() => ({}));

const partsOf = ({ count, variant }: Asked): string[] => range(count).map((index) => `${variant} ${index}`);

/** Shares numbered jobs among workers that live only as long as the jobs do. Each job has its own seed. */
async function runJobs<Result>(
  key: string,
  subject: TruthRole.Subject,
  asked: Asked,
  job: Job<Result>,
): Promise<Result[] | undefined> {
  const kept = await loadParts<Result>(key);
  useWork.getState()[key]?.stop?.();
  const parts = partsOf(asked);
  const results = parts.map((part) => kept[part]);
  const missing = range(asked.count).filter((index) => results[index] === undefined);
  const size = Math.min(navigator.hardwareConcurrency, missing.length, MOST_WORKERS);
  const pool = range(size).map(() => openWorker<typeof TruthRole>('truth'));
  let [fresh, running]: [Record<string, unknown>, boolean] = [{ asked }, true];
  const publish = (): void => {
    if (Object.keys(fresh).length > 0) keepParts(key, fresh);
    fresh = {};
  };
  const timer = setInterval(publish, REDRAW_MS);
  const finish = (error?: string): void => {
    if (!running) return;
    running = false;
    clearInterval(timer);
    for (const worker of pool) worker.close();
    publish();
    useWork.setState({ [key]: { error } });
  };
  useWork.setState({ [key]: { stop: finish } });
  publish();
  try {
    await Promise.all(
      pool.map(async ({ api }) => {
        await api.load(subject);
        for (let index = missing.shift(); index !== undefined; index = missing.shift()) {
          const result = await job(api, index);
          fresh[parts[index]] = results[index] = result;
        }
      }),
    );
    finish();
    return results as Result[];
  } catch (error) {
    finish(messageOf(error));
  }
}

/** All that a measurement of the subject depends on. More updates or other code leave the built-in estimators' alone. */
export function keyOf({ setup: { config, dataset }, objective, origin }: TruthRole.Subject): string {
  const settings = { ...config, updates: 0, credit: { ...config.credit, code: '' } };
  return measuredKey(settings, dataset, objective, origin);
}

/** The jobs go on while another tab is open, and their results outlast a reload. Give all that they depend on. */
export function useJobs<Result>(...inputs: unknown[]): Jobs<Result> {
  const key = measuredKey(...inputs);
  const { parts, isLoaded } = useResult<Result>(key);
  const work = useWork((all) => all[key]);
  const asked = (parts.asked as Asked | undefined) ?? NONE;
  const results = useMemo(() => partsOf(asked).map((part) => parts[part]), [asked, parts]);
  return {
    ...asked,
    results,
    done: results.filter((result) => result !== undefined).length,
    isLoaded,
    running: work?.stop !== undefined,
    error: work?.error,
    start: (...given) => runJobs(key, ...given),
    cancel: () => work?.stop?.(),
  };
}
