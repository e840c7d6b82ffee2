/** The library. It takes and gives plain data, and what is exported here stays for ever. */

import type { Evaluation, Group, Log, Setting, Trained, Update } from './library/types.js';

export type * from './library/types.js';

/** One advantage per turn: by group, rollout and turn. The options are the `credit` settings, such as `estimator` and `gamma`. */
export async function advantages(
  groups: Group[],
  options: Record<string, Setting> = {},
): Promise<number[][][]> {
  return (await import('./library/advantages')).advantages(groups, options);
}

/** Reads the logs of any trainer that Inspect reads. A path need not exist: it tells the file's format and step. */
export async function readLogs(files: { path: string; content: Blob | Uint8Array | string }[]): Promise<Log> {
  return (await import('./library/logs')).readLogs(files);
}

/** Trains a preset, with settings by path, such as `{ seed: 2, 'credit.estimator': 'rloo' }`. */
export async function train(
  preset: string,
  settings: Record<string, Setting> = {},
  onUpdate?: (update: Update) => void,
): Promise<Trained> {
  return (await import('./library/runs')).train(preset, settings, onUpdate);
}

/** Evaluates a run's trained policy. The settings may name other tasks or another environment. */
export async function evaluate(runFile: string, settings: Record<string, Setting> = {}): Promise<Evaluation> {
  return (await import('./library/runs')).evaluate(runFile, settings);
}
