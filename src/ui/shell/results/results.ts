/**
 * What a panel has measured or been told, kept across a reload. A result has named parts, which are saved one by one,
 * so that a job that was stopped keeps what it had, and two tabs add to one result.
 *
 *     const key = measuredKey('transfer', config, weights);
 *     const { parts } = useResult<number[]>(key);
 *     keepParts(key, { [cell]: await worker.evaluate(cell) });
 */
import { useEffect } from 'react';
import { create } from 'zustand';
import { warnUnsaved } from '../notices';
import { fingerprint } from './keys';

export interface Result<Part> {
  parts: Record<string, Part | undefined>;
  /** Storage has been read, so what is missing was never kept. */
  isLoaded: boolean;
}

/** The entry script's name holds a hash of all the site's code. The development server's does not. */
export const BUILD = import.meta.env.DEV
  ? String(Date.now())
  : document.querySelector('script[type="module"]')!.getAttribute('src')!;

const MEASURED = 'measured ';
const MOST_HELD = 32;
const NOTHING: Result<never> = { parts: {}, isLoaded: false };

/** For what the lab can work out again. Give all the data that it depends on; the lab's own code is added here. */
export const measuredKey = (...inputs: unknown[]): string => MEASURED + fingerprint([BUILD, inputs]);

/** For what a person typed or paid for. It outlasts a release and is never dropped, so its parts are a stored format. */
export const lastingKey = (...inputs: unknown[]): string => fingerprint(inputs);

/** Newest last. */
const useHeld = create<Record<string, Result<unknown>>>(() => ({}));
const onScreen: string[] = [];

function hold(key: string, change: (result: Result<unknown>) => Result<unknown>): void {
  const { [key]: result = NOTHING, ...others } = useHeld.getState();
  const idle = Object.keys(others).filter((other) => !onScreen.includes(other));
  for (const oldest of idle.slice(0, -MOST_HELD)) delete others[oldest];
  useHeld.setState({ ...others, [key]: change(result) }, true);
}

const database = (): Promise<typeof import('./database')> => import('./database');

const storedParts = (key: string): Promise<Record<string, unknown>> =>
  database()
    .then(({ load }) => load(key))
    .catch(() => ({}));

export async function loadParts<Part>(key: string): Promise<Result<Part>['parts']> {
  if (!useHeld.getState()[key]?.isLoaded) {
    const stored = await storedParts(key);
    hold(key, ({ parts }) => ({ parts: { ...stored, ...parts }, isLoaded: true }));
  }
  return (useHeld.getState()[key] as Result<Part>).parts;
}

/** Takes in what other tabs have saved since. What is stored wins, so call it while this tab adds nothing. */
export async function reloadParts(key: string): Promise<void> {
  const stored = await storedParts(key);
  hold(key, ({ parts }) => ({ parts: { ...parts, ...stored }, isLoaded: true }));
}

/** Parts that arrive during a save wait, and share the next. A transaction for each would fall behind a quick job. */
const unsaved = new Map<string, Record<string, unknown>>();
let saving = Promise.resolve();

async function saveWaiting(key: string): Promise<void> {
  const parts = unsaved.get(key)!;
  unsaved.delete(key);
  await (await database()).save(key, parts, key.startsWith(MEASURED));
}

/** Ends once all that was kept so far is saved, or could not be. */
export const whenSaved = (): Promise<void> => saving;

/** Adds or replaces these parts. It works whether or not a panel shows the result. */
export function keepParts(key: string, parts: Record<string, unknown>): void {
  hold(key, (result) => ({ ...result, parts: { ...result.parts, ...parts } }));
  const waiting = unsaved.get(key);
  unsaved.set(key, { ...waiting, ...parts });
  if (waiting) return;
  saving = saving
    .then(() => saveWaiting(key))
    .catch(() => warnUnsaved('results', 'what you measure or edit here, so it lasts only until a reload.'));
}

export async function forgetResult(key: string): Promise<void> {
  hold(key, () => ({ parts: {}, isLoaded: true }));
  await saving;
  await (await database()).remove(key);
}

export function useResult<Part>(key: string): Result<Part> {
  useEffect(() => {
    onScreen.push(key);
    void loadParts(key);
    return () => void onScreen.splice(onScreen.indexOf(key), 1);
  }, [key]);
  return useHeld((held) => held[key] ?? NOTHING) as Result<Part>;
}

/** The key of what the Lab's tabs keep about the run with this id. It is deleted with the run. */
export const keyOfRun = (id: string): string => lastingKey('run', id);
