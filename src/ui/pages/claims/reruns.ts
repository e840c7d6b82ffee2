/** Trials that the visitor runs again. One runs at a time, and its finished seeds outlast a stop or a reload. */
import { SEEDS, stored, type Series } from '../../../experiments/results/results';
import type { Trial } from '../../../experiments/results/claim';
import { withWorkers } from '../../../workers/open';
import { IDLE, startJob, type Job, type Work } from '../../components/jobs/job';
import type * as Experiments from '../../../workers/roles/experiments';
import { keptStore } from '../../components/storage';
import { measuredKey } from '../../shell/results/results';

/** The method's figure and its control's, for each seed that is done. */
export interface Rerun {
  ofMethod: Series;
  ofControl: Series;
}

interface Reruns {
  done: Record<string, Rerun>;
  /** The latest, and the key of its trial. */
  job: Job;
  jobKey?: string;
}

export const useReruns = keptStore<Reruns>(
  'sessionStorage',
  'reruns',
  { done: {}, job: IDLE },
  { partialize: ({ done }) => ({ done }) },
);

export const keyOf = ({ experiment, measure, method }: Trial, control: string): string =>
  measuredKey(experiment, measure, method, control);

/** Goes on from the seeds that are done, or starts afresh if all are. */
export function runAgain(trial: Trial, control: string): void {
  const key = keyOf(trial, control);
  const { done, job } = useReruns.getState();
  job.cancel();
  let rerun = done[key]?.ofMethod.length < SEEDS.length ? done[key] : { ofMethod: [], ofControl: [] };
  const show = (): void => void useReruns.setState(({ done }) => ({ done: { ...done, [key]: rerun } }));
  // One worker, since it remembers the tuning and the runs that the arms share.
  const work: Work = (signal) =>
    withWorkers<typeof Experiments>('experiments', 1, signal, async ([api]) => {
      const figure = async (arm: string, seed: number): Promise<number | null> =>
        stored((await api.measure(trial.experiment, arm, seed))[trial.measure]);
      for (const seed of SEEDS.slice(rerun.ofMethod.length)) {
        rerun = {
          ofMethod: [...rerun.ofMethod, await figure(trial.method, seed)],
          ofControl: [...rerun.ofControl, await figure(control, seed)],
        };
        show();
      }
    });
  show();
  startJob((job) => useReruns.setState({ job, jobKey: key }), work);
}
