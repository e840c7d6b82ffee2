/** What there is to inspect: logs from any trainer, or the samples of one of the lab's own runs. */
import { InputError, messageOf } from '../../core/errors';
import { turnsOf, type Group } from '../../core/rollout';
import { heldLog, LogReader, type Log, type ReadOptions } from '../read';
import { wholeText } from '../read/containers';
import { openContent, type LogFile } from '../read/containers/content';
import { mendJson } from '../read/json';
import type { Registry } from '../../training/registry';
import type { Run } from '../../training/run';
import { checkRunFileSize, readRunFile, RUN_FORMAT } from '../../training/runFile';

export interface Opened extends Log {
  /** With a run, group i is its sample i. */
  run?: Run;
}

export function openRun(run: Run): Opened {
  if (run.samples.length === 0)
    throw new InputError('This run holds no rollouts yet. Train it for an update first.');
  return {
    ...heldLog(
      run.samples.map(({ group, update }) => ({ ...group, step: update })),
      RUN_FORMAT,
    ),
    run,
  };
}

/** The run, if these files are just one run file. */
export async function runIn(files: LogFile[], registry?: Registry): Promise<Opened | undefined> {
  if (files.length !== 1) return undefined;
  try {
    const content = await openContent(files[0]);
    const start = String.fromCharCode(...(await content.read(0, 200)));
    if (!new RegExp(`^[^{]{0,9}\\{\\s*"format":\\s*"${RUN_FORMAT}"`).test(start)) return undefined;
    checkRunFileSize(await content.size());
    return openRun(await readRunFile(mendJson(await wholeText(content)), registry));
  } catch (error) {
    if (error instanceof DOMException) throw error;
    throw new InputError(`Cannot open ${files[0].path}. ${messageOf(error)}`);
  }
}

/** `others` are the paths in the files' folders that cannot be logs. */
export async function openFiles(
  files: LogFile[],
  {
    others,
    onProgress,
    ...options
  }: ReadOptions & { others?: string[]; onProgress?(share: number): unknown } = {},
  registry?: Registry,
): Promise<Opened> {
  const run = await runIn(files, registry);
  if (run) return run;
  const reader = new LogReader(options);
  await reader.read(files, others, onProgress);
  return reader.log();
}

/** Which of the things that some scorings need any turn has. */
export function heldIn(groups: Group[]): Record<'values' | 'states' | 'signals' | 'logged', boolean> {
  const held = { values: false, states: false, signals: false, logged: false };
  for (const { rollouts } of groups)
    for (const rollout of rollouts)
      for (const turn of turnsOf(rollout)) {
        held.values ||= turn.value !== undefined;
        held.states ||= turn.state !== undefined;
        held.signals ||= turn.signals !== undefined;
        held.logged ||= turn.loggedAdvantage !== undefined;
      }
  return held;
}

export function isMeasured(groups: Group[], name: string): boolean {
  return groups.every(({ rollouts }) =>
    rollouts.flatMap(turnsOf).every(({ measured }) => measured?.[name] !== undefined),
  );
}
