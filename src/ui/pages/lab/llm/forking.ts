/** Forks the model's run on the page. Each reply is saved as it arrives, and every request follows from a click. */
import { proxy } from 'comlink';
import { create } from 'zustand';
import { messageOf } from '../../../../core/errors';
import { accountOf, conditionsOf, type Forks, type StoredFork } from '../../../../experiments/truth/runTruth';
import type { Spending } from '../../../../policies/llm/budget';
import { readJob } from '../../../../policies/llm/job';
import type { Prompting } from '../../../../policies/llm/prompts';
import type { Run } from '../../../../training/run';
import { onNewRun, useLab } from '../../../shell/currentRun/store';
import { keepParts, lastingKey, loadParts, reloadParts, whenSaved } from '../../../shell/results/results';
import { askForLocalAccess, inWorker } from './session';
import { jobOf, useLlm } from './settings';

/** A part is a fork under its id, or a run's spending or refusal under its `accountOf`. This is a stored format. */
type Parts = Record<string, unknown>;
const SPENDING = 'spending ';
const REFUSAL = 'refusal ';

interface Kept {
  account: string;
  forks: Forks;
  spending?: Spending;
  /** Why the environment cannot be forked. */
  refusal?: string;
}

const IN_ANOTHER_TAB =
  'Another tab is forking this run. Stop it there first, so that nothing is paid for twice.';

export const useForking = create<{ running: boolean; halt?: string }>(() => ({ running: false }));

/** Rises with each Cancel, which may come while the page still waits for a permission. */
let stops = 0;

/** An older run did not record its prompts or its temperature, so the page's stand in. */
export function keyOfForks(run: Run, settings: Prompting): string {
  return lastingKey('forks', conditionsOf(run, run.prompting ?? settings));
}

export function readParts(run: Run, parts: Parts): Kept {
  const account = accountOf(run, (name) => SPENDING + name in parts);
  const forks = Object.entries(parts).filter(
    ([name]) => !name.startsWith(SPENDING) && !name.startsWith(REFUSAL),
  );
  return {
    account,
    forks: Object.fromEntries(forks) as Forks,
    spending: parts[SPENDING + account] as Spending | undefined,
    refusal: parts[REFUSAL + account] as string | undefined,
  };
}

/** Returns why it ended early. */
async function fork(run: Run, key: string, isStopped: () => boolean): Promise<string | undefined> {
  const settings = jobOf(useLlm.getState(), run.config);
  const { prompts, temperature } = run.prompting ?? settings;
  const job = readJob({ ...settings, prompts, temperature });
  for (const connection of [job.policy, job.judge ?? []].flat()) await askForLocalAccess(connection);
  await reloadParts(key);
  const { account, ...earlier } = readParts(run, await loadParts(key));
  if (isStopped()) return undefined;
  let isOver = false;
  const onFork = (id: string, played: StoredFork, spending: Spending): void => {
    if (!isOver) keepParts(key, { [id]: played, [SPENDING + account]: spending });
  };
  try {
    const { forks, spending, halt } = await inWorker((api) => api.fork(run, job, earlier, proxy(onFork)));
    // Reports travel apart from the result, and one that comes after it would be out of date.
    isOver = true;
    keepParts(key, { ...forks, [SPENDING + account]: spending, [REFUSAL + account]: undefined });
    return halt;
  } catch (error) {
    if (!(error instanceof Error && error.name === 'ReplayError')) throw error;
    return void keepParts(key, { [REFUSAL + account]: error.message });
  }
}

export async function startForking(run: Run): Promise<void> {
  useForking.setState({ running: true, halt: undefined });
  const key = keyOfForks(run, useLlm.getState());
  const stopsBefore = stops;
  const work = (isOurs: unknown): Promise<string | undefined> =>
    isOurs ? fork(run, key, () => stops !== stopsBefore).finally(whenSaved) : Promise.resolve(IN_ANOTHER_TAB);
  const { generation } = useLab.getState();
  // A page on plain HTTP has no locks.
  const forking = navigator.locks?.request(`forks ${key}`, { ifAvailable: true }, work) ?? work(true);
  const halt = await forking.catch(messageOf);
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
onNewRun(() => {
  stopForking();
  useForking.setState({ halt: undefined });
});
