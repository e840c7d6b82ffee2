/** What there is to inspect: logs from any trainer, or the samples of one of the lab's own runs. */
import { InputError } from '../../core/errors';
import { turnsOf, type Group } from '../../core/rollout';
import { readLogs, type Log, type ReadOptions } from '../../traces/logs';
import { checkSize, type LogFile } from '../../traces/logs/containers';
import { mendJson } from '../../traces/logs/json';
import type { Registry } from '../../training/registry';
import type { Run } from '../../training/run';
import { readRunFile, RUN_FORMAT } from '../../training/runFile';

export interface Opened extends Log {
  /** With a run, group i is its sample i. */
  run?: Run;
}

export function openRun(run: Run): Opened {
  if (run.samples.length === 0)
    throw new InputError('This run holds no rollouts yet. Train it for an update first.');
  const groups = run.samples.map(({ group, update }) => ({ ...group, step: update }));
  return { format: RUN_FORMAT, groups, warnings: [], fields: [], columns: {}, run };
}

async function isRunFile({ blob }: LogFile): Promise<boolean> {
  return new RegExp(`^\\s*\\{\\s*"format":\\s*"${RUN_FORMAT}"`).test(await blob.slice(0, 200).text());
}

export async function openFiles(
  files: LogFile[],
  options?: ReadOptions,
  registry?: Registry,
): Promise<Opened> {
  if (files.length === 0)
    throw new InputError('There is no .jsonl, .json, .parquet or .csv file here to open.');
  for (const file of files) {
    if (!(await isRunFile(file))) continue;
    if (files.length > 1) throw new InputError(`${file.path} is a run file of the lab. Open it by itself.`);
    checkSize(file.blob.size);
    return openRun(readRunFile(mendJson(await file.blob.text()), registry));
  }
  return readLogs(files, options);
}

/** Whether any turn has this field, which some scorings need. */
export function holds(groups: Group[], field: 'value' | 'state' | 'signals' | 'loggedAdvantage'): boolean {
  return groups.some(({ rollouts }) =>
    rollouts.some((rollout) => turnsOf(rollout).some((turn) => turn[field] !== undefined)),
  );
}

export function isMeasured(groups: Group[], name: string): boolean {
  return groups.every(({ rollouts }) =>
    rollouts.flatMap(turnsOf).every(({ measured }) => measured?.[name] !== undefined),
  );
}
