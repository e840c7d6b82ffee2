/** The saved runs of lessons and of the first screen. Each sample is a row of its own, so that a save writes only what is new. */
import Dexie, { type Table } from 'dexie';
import { cached } from '../../../core/lists';
import type { Config } from '../../../training/config/schema';
import type { Run, Sample } from '../../../training/run';
import { restoreRun, storedRun, storedSample } from '../../../training/runFile';
import { randomId } from '../randomId';
import type { Results } from './runVariants';

export interface Step {
  labels: string[];
  results: Results;
  base: Config;
}

/** Each run is a run file's content. A sample is the key of its row or, as the first releases saved it, the sample itself. */
type StepRow = Omit<Step, 'results'> & { key: string; results: { samples: unknown[] }[][] };
type SampleRow = { key: string; sample: object };

const database = new Dexie('credit-lab-lessons') as Dexie & { steps: Table<StepRow | SampleRow, string> };
database.version(1).stores({ steps: 'key' });
const { steps } = database;

const ids = new WeakMap<Sample, string>();
const samplePrefix = (key: string): string => `sample of ${JSON.stringify(key)} `;
const samplesOf = (key: string): ReturnType<typeof steps.toCollection> =>
  steps.where('key').startsWith(samplePrefix(key));

export function saveStep(key: string, { results, ...step }: Step): Promise<void> {
  const keyOf = (sample: Sample): string => samplePrefix(key) + cached(ids, sample, randomId);
  const stored = (run: Run): { samples: string[] } => ({
    ...storedRun({ ...run, samples: [] }),
    samples: run.samples.map(keyOf),
  });
  return database.transaction('rw', steps, async () => {
    const unsaved = new Map(
      results.flat().flatMap(({ samples }) => samples.map((sample) => [keyOf(sample), sample])),
    );
    const outdated = (await samplesOf(key).primaryKeys()).filter((saved) => !unsaved.delete(saved));
    await steps.bulkDelete(outdated);
    // One at a time, as each is copied on the page's own thread.
    for (const [own, sample] of unsaved) await steps.put({ key: own, sample: storedSample(sample) });
    await steps.put({ key, ...step, results: results.map((runs) => runs.map(stored)) });
  });
}

export function restoredStep({ labels, base, results }: StepRow, sampleRows: SampleRow[]): Step {
  const samples = new Map<unknown, object>(sampleRows.map((own) => [own.key, own.sample]));
  const restored = (run: { samples: unknown[] }): Run =>
    restoreRun({ ...run, samples: run.samples.map((entry) => samples.get(entry) ?? entry) });
  return { labels, base, results: results.map((runs) => runs.map(restored)) };
}

export async function loadStep(key: string): Promise<Step | undefined> {
  const [row, sampleRows] = await database.transaction('r', steps, () =>
    Promise.all([steps.get(key), samplesOf(key).toArray()]),
  );
  return row && restoredStep(row as StepRow, sampleRows as SampleRow[]);
}

export function deleteStep(key: string): Promise<unknown> {
  return database.transaction('rw', steps, () => Promise.all([steps.delete(key), samplesOf(key).delete()]));
}
