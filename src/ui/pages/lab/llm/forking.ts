/** Forks the model's run on the page. Each reply is saved as it arrives, and every request follows from a click. */
import { proxy } from 'comlink';
import { create } from 'zustand';
import { messageOf } from '../../../../core/errors';
import { conditionsOf, type Forks, type StoredFork } from '../../../../experiments/truth/runTruth';
import type { Spending } from '../../../../policies/llm/budget';
import { readJob, type Job } from '../../../../policies/llm/job';
import type { Run } from '../../../../training/run';
import { useLab } from '../../../shell/currentRun/store';
import { keepParts, lastingKey, loadParts } from '../../../shell/results/results';
import { askForLocalAccess, inWorker } from './session';
import { jobOf, useLlm } from './settings';

/** Beside the forks, under names that no fork has. `refusal` says why the environment cannot be forked. */
type Parts = Record<string, unknown> & { spending?: Spending; refusal?: string };

export const useForking = create<{ running: boolean; halt?: string }>(() => ({ running: false }));

/** Rises with each Cancel, which may come while the page still waits for a permission. */
let stops = 0;

export function keyOfForks(run: Run, job: Pick<Job, 'prompts' | 'temperature'>): string {
  return lastingKey('forks', conditionsOf(run, job));
}

export function readParts({ spending, refusal, ...forks }: Parts): {
  forks: Forks;
  spending?: Spending;
  refusal?: string;
} {
  return { forks: forks as Forks, spending, refusal };
}

export async function startForking(run: Run): Promise<void> {
  useForking.setState({ running: true, halt: undefined });
  const key = keyOfForks(run, useLlm.getState());
  const stopsBefore = stops;
  let isOver = false;
  const onFork = (id: string, fork: StoredFork, spending: Spending): void => {
    if (!isOver) keepParts(key, { [id]: fork, spending });
  };
  const { generation } = useLab.getState();
  let halt: string | undefined;
  try {
    const job = readJob(jobOf(useLlm.getState(), run.config));
    for (const connection of [job.policy, job.judge ?? []].flat()) await askForLocalAccess(connection);
    const earlier = readParts(await loadParts(key));
    if (stops !== stopsBefore) return useForking.setState({ running: false });
    const forked = await inWorker((api) => api.fork(run, job, earlier, proxy(onFork)));
    // Reports travel apart from the result, and one that comes after it would be out of date.
    isOver = true;
    keepParts(key, { ...forked.forks, spending: forked.spending, refusal: undefined });
    halt = forked.halt;
  } catch (error) {
    if (error instanceof Error && error.name === 'ReplayError') keepParts(key, { refusal: error.message });
    else halt = messageOf(error);
  }
  useForking.setState({
    running: false,
    halt: useLab.getState().generation === generation ? halt : undefined,
  });
}

export function stopForking(): void {
  if (!useForking.getState().running) return;
  stops++;
  inWorker((api) => api.stop()).catch(() => undefined);
}

// A run that has left the page must not go on spending.
useLab.subscribe((now, before) => {
  if (now.generation === before.generation) return;
  stopForking();
  useForking.setState({ halt: undefined });
});
