import { useMemo } from 'react';
import { create } from 'zustand';
import { range } from '../../../core/math';
import { shareOut } from '../../../core/queue';
import type { Calls } from '../../../core/calls';
import { withWorkers } from '../../../workers/open';
import type * as TruthRole from '../../../workers/roles/truth';
import { keepParts, loadParts, measuredKey, useResult } from '../../shell/results/results';
import { IDLE, startJob, type Job } from '../jobs/job';

type Measure<Result> = (worker: Calls<typeof TruthRole>, index: number) => Promise<Result>;

/** The jobs that were last asked for. `variant` is whatever else their results depend on, such as the number of forks. */
interface Asked {
  count: number;
  variant?: number | boolean;
}

export interface Jobs<Result> extends Asked, Job {
  /** By job. Those not done yet are missing. */
  results: (Result | undefined)[];
  done: number;
  /** Those from before a reload are back. */
  isLoaded: boolean;
  /** Does those that are not done, and passes every result on if none fails. After a cancel, what was measured stays. */
  start(
    subject: TruthRole.Subject,
    asked: Asked,
    measure: Measure<Result>,
    onDone?: (results: Result[]) => void,
  ): void;
}

const MOST_WORKERS = 6;
const REDRAW_MS = 250;
const NONE: Asked = { count: 0 };

const useWork = create<Record<string, Job | undefined>>(() => ({}));

const partsOf = ({ count, variant }: Asked): string[] => range(count).map((index) => `${variant} ${index}`);

/** Shares numbered jobs among workers that live only as long as the jobs do. Each job has its own seed. */
async function runJobs<Result>(
  key: string,
  subject: TruthRole.Subject,
  asked: Asked,
  measure: Measure<Result>,
  onDone?: (results: Result[]) => void,
): Promise<void> {
  const kept = await loadParts<Result>(key);
  useWork.getState()[key]?.cancel();
  const parts = partsOf(asked);
  const results = parts.map((part) => kept[part]);
  const missing = range(asked.count).filter((index) => results[index] === undefined);
  let fresh: Record<string, unknown> = { asked };
  const publish = (): void => {
    if (Object.keys(fresh).length > 0) keepParts(key, fresh);
    fresh = {};
  };
  const timer = setInterval(publish, REDRAW_MS);
  const show = (job: Job): void => {
    if (!job.running) clearInterval(timer);
    publish();
    useWork.setState({ [key]: job });
  };
  startJob(show, (signal) =>
    withWorkers<typeof TruthRole>('truth', Math.min(missing.length, MOST_WORKERS), signal, async (apis) => {
      await Promise.all(apis.map((api) => api.load(subject)));
      await shareOut(missing, apis, async (api, index) => {
        results[index] = await measure(api, index);
        fresh[parts[index]] = results[index];
      });
      onDone?.(results as Result[]);
    }),
  );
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
  const work = useWork((all) => all[key] ?? IDLE);
  const asked = (parts.asked as Asked | undefined) ?? NONE;
  const results = useMemo(() => partsOf(asked).map((part) => parts[part]), [asked, parts]);
  return {
    ...asked,
    results,
    done: results.filter((result) => result !== undefined).length,
    isLoaded,
    ...work,
    start: (...given) => void runJobs(key, ...given),
  };
}
