/** Trials that the visitor runs again. One runs at a time, and its finished seeds outlast a stop or a reload. */
import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import { SEEDS, stored, type Series } from '../../../experiments/results/results';
import type { Trial } from '../../../experiments/results/claim';
import { messageOf } from '../../../core/errors';
import type { Connection } from '../../../workers/connection';
import { openWorker } from '../../../workers/open';
import type * as Experiments from '../../../workers/roles/experiments';

/** The method's figure and its control's, for each seed that is done. */
export interface Rerun {
  ofMethod: Series;
  ofControl: Series;
}

interface Reruns {
  done: Record<string, Rerun>;
  running?: string;
  failed?: { key: string; message: string };
}

export const useReruns = create<Reruns>()(
  persist((): Reruns => ({ done: {} }), {
    name: 'credit-lab-reruns',
    storage: createJSONStorage(() => sessionStorage),
    partialize: ({ done }) => ({ done }),
  }),
);

export const keyOf = ({ experiment, measure, method }: Trial, control: string): string =>
  JSON.stringify([experiment, measure, method, control]);

let worker: Connection<typeof Experiments> | undefined;

export function stop(): void {
  worker?.close();
  worker = undefined;
  useReruns.setState({ running: undefined });
}

/** Goes on from the seeds that are done, or starts afresh if all are. */
export async function runAgain(trial: Trial, control: string): Promise<void> {
  stop();
  const key = keyOf(trial, control);
  const own = (worker = openWorker<typeof Experiments>('experiments'));
  const figure = async (arm: string, seed: number): Promise<number | null> =>
    stored((await own.api.measure(trial.experiment, arm, seed))[trial.measure]);
  const show = (rerun: Rerun): void =>
    void useReruns.setState(({ done }) => ({ done: { ...done, [key]: rerun } }));
  const earlier = useReruns.getState().done[key];
  let rerun = earlier?.ofMethod.length < SEEDS.length ? earlier : { ofMethod: [], ofControl: [] };
  useReruns.setState({ running: key, failed: undefined });
  try {
    show(rerun);
    for (const seed of SEEDS.slice(rerun.ofMethod.length)) {
      rerun = {
        ofMethod: [...rerun.ofMethod, await figure(trial.method, seed)],
        ofControl: [...rerun.ofControl, await figure(control, seed)],
      };
      show(rerun);
    }
  } catch (error) {
    if (worker === own) useReruns.setState({ failed: { key, message: messageOf(error) } });
  }
  if (worker === own) stop();
}
