/**
 * Saved runs. A run is stored in parts, so that saving it again writes only what is new:
 * its state, its dataset, and one part per sampled group.
 */
import Dexie, { type Table } from 'dexie';
import { InputError } from '../../../core/errors';
import { cached } from '../../../core/lists';
import type { Dataset } from '../../../envs/contract';
import type { Config } from '../../../training/config/schema';
import { isOver } from '../../../training/length';
import type { Run, Sample } from '../../../training/run';
import { restoreRun, storedRun, storedSample } from '../../../training/runFile';
import { randomId } from '../../components/randomId';
import { defaultName } from './names';

/** What the list shows. */
export interface RunEntry {
  id: string;
  name: string;
  savedAt: number;
  /** Changes with each save, which is how a tab sees that another has written. */
  revision: string;
  update: number;
  updates: number;
  reward?: number;
  player?: string;
}

export interface SavedComparison {
  id: string;
  savedAt: number;
  name: string;
  labels: string[];
  /** By variant, then by seed: each a run file's content. */
  results: unknown[][];
}

interface Part {
  run: string;
  key: string;
  value: unknown;
}

/** The run file's content, with keys of parts in place of the dataset and the samples. */
type State = Omit<Run, 'dataset' | 'samples'> & { dataset?: string; samples: string[] };

export const database = new Dexie('credit-lab') as Dexie & {
  runs: Table<RunEntry, string>;
  parts: Table<Part, [string, string]>;
  comparisons: Table<SavedComparison, string>;
};
database.version(1).stores({ runs: 'id, savedAt', parts: '[run+key], run', comparisons: 'id, savedAt' });

/** The revisions that this tab last wrote or read. */
const seen = new Map<string, string>();
const partKeys = new WeakMap<object, string>();

const keyOf = (part: object): string => cached(partKeys, part, randomId);

async function writeParts(id: string, run: Run): Promise<void> {
  const { dataset, samples } = run;
  const state = {
    ...storedRun({ ...run, samples: [] }),
    dataset: dataset && keyOf(dataset),
    samples: samples.map(keyOf),
  };
  const wanted = new Map([...samples, ...(dataset ? [dataset] : [])].map((part) => [keyOf(part), part]));
  const stored = await database.parts.where('run').equals(id).primaryKeys();
  await database.parts.bulkDelete(stored.filter(([, key]) => !wanted.has(key)));
  for (const [, key] of stored) wanted.delete(key);
  const fresh = [...wanted].map(([key, part]) => ({
    run: id,
    key,
    value: part === dataset ? part : storedSample(part as Sample),
  }));
  await database.parts.bulkPut([...fresh, { run: id, key: 'state', value: state }]);
}

/** Returns the id it was saved under: a new one if another tab has changed this run meanwhile. */
export async function saveRun(wantedId: string, run: Run): Promise<string> {
  const revision = randomId();
  const savedId = await database.transaction('rw', database.runs, database.parts, async () => {
    const existing = await database.runs.get(wantedId);
    const clashes = existing !== undefined && existing.revision !== seen.get(wantedId);
    const id = clashes ? randomId() : wantedId;
    const latest = run.history.at(-1);
    await database.runs.put({
      id,
      name: clashes ? `${existing.name} (copy)` : (existing?.name ?? run.name ?? defaultName(run)),
      savedAt: Date.now(),
      revision,
      update: latest?.update ?? 0,
      updates: latest && isOver(run.config, latest) ? latest.update : run.config.updates,
      reward: run.after?.reward ?? latest?.reward,
      player: run.player ?? run.adapter?.model,
    });
    await writeParts(id, run);
    return id;
  });
  seen.set(savedId, revision);
  return savedId;
}

/** `toContinue` makes this tab's next save of the run an update of it, not a copy. */
export async function loadRun(id: string, toContinue: boolean): Promise<Run> {
  const [entry, parts] = await database.transaction('r', database.runs, database.parts, () =>
    Promise.all([database.runs.get(id), database.parts.where('run').equals(id).toArray()]),
  );
  const values = new Map(parts.map(({ key, value }) => [key, value]));
  const state = values.get('state') as State | undefined;
  if (!entry || !state) throw new InputError('That run is no longer saved in this browser.');
  const samples = state.samples.map((key) => values.get(key));
  const run = restoreRun({ ...state, dataset: state.dataset && values.get(state.dataset), samples });
  if (toContinue) seen.set(id, entry.revision);
  return run;
}

export function deleteRun(id: string): Promise<void> {
  return database.transaction('rw', database.runs, database.parts, async () => {
    await database.runs.delete(id);
    await database.parts.where('run').equals(id).delete();
  });
}

/** Enough to tell what a saved run is of, without reading its samples. */
export async function configOf(id: string): Promise<Config | undefined> {
  return ((await database.parts.get([id, 'state']))?.value as State | undefined)?.config;
}

/** Questions and stories that no saved run may hold yet are the parts of this, which is no run's id. */
const LOADED_TASKS = 'loaded tasks';
const MOST_LOADED = 4;

export function saveTasks(key: string, dataset: Dataset): Promise<void> {
  return database.transaction('rw', database.parts, async () => {
    await database.parts.put({ run: LOADED_TASKS, key, value: dataset });
    const keys = await database.parts.where('run').equals(LOADED_TASKS).primaryKeys();
    await database.parts.bulkDelete(keys.slice(0, -MOST_LOADED));
  });
}

export async function loadTasks(key: string): Promise<Dataset | undefined> {
  return (await database.parts.get([LOADED_TASKS, key]))?.value as Dataset | undefined;
}

export function deleteTasks(key: string): Promise<void> {
  return database.parts.delete([LOADED_TASKS, key]);
}
