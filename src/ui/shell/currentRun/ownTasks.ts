/** The questions and stories that this tab has loaded, by environment. They outlast a visit to another preset, and a reload. */
import type { Dataset } from '../../../envs/contract';
import { randomId } from '../../components/randomId';
import { keptStore } from '../../components/storage';

const shelf = new Map<string, Dataset>();

/** Each one's key in the database. Keys sort by age. */
const useKeys = keptStore<Record<string, string | undefined>>('sessionStorage', 'tasks', {});

/** Without the database they last until a reload, which then says that they are gone. */
function inDatabase<Result>(
  work: (database: typeof import('../runs/database')) => Promise<Result>,
): Promise<Result | undefined> {
  return import('../runs/database').then(work).catch(() => undefined);
}

export function shelved(environments: string[]): Dataset | undefined {
  return environments.map((environment) => shelf.get(environment)).find(Boolean);
}

export function unshelve(environment: string): void {
  const key = useKeys.getState()[environment];
  shelf.delete(environment);
  useKeys.setState({ [environment]: undefined });
  if (key) void inDatabase(({ deleteTasks }) => deleteTasks(key));
}

export function shelve(dataset: Dataset): void {
  const { environment } = dataset;
  if (shelf.get(environment) === dataset) return;
  unshelve(environment);
  const key = `${Date.now()} ${randomId()}`;
  shelf.set(environment, dataset);
  useKeys.setState({ [environment]: key });
  void inDatabase(({ saveTasks }) => saveTasks(key, dataset));
}

async function restore(): Promise<void> {
  for (const [environment, key] of Object.entries(useKeys.getState())) {
    const dataset = key && (await inDatabase(({ loadTasks }) => loadTasks(key)));
    if (dataset && useKeys.getState()[environment] === key) shelf.set(environment, dataset);
  }
}

/** Resolves once those from before a reload are back. */
export const shelfRestored = restore();
