/** The run file: one JSON object. A checkpoint survives it exactly. */
import * as z from 'zod';
import { InputError, LoadFailed, messageOf } from '../core/errors';
import { VOCABULARY_VERSION } from '../envs/features';
import { FEATURE_POLICY } from '../policies/features/network';
import { storedGroup } from '../core/rolloutSchema';
import { parseConfig } from './config/edit';
import { migrateRun } from './migrations';
import { floatsInBase64, packRun, unpackRun } from './packing';
import { PRESETS } from './presets';
import { BUILT_IN } from './registry';
import type { Run, Sample } from './run';
import { runSchema } from './runSchema';

export const RUN_FORMAT = 'credit-lab-run';
export const RUN_VERSION = 4;

const header = z.object({
  format: z.literal(RUN_FORMAT),
  version: z.int().positive(),
  vocabulary: z.int().positive(),
});

export function storedSample(sample: Sample): object {
  return { ...sample, group: storedGroup(sample.group) };
}

/** The run file's content before it is packed. The browser's database stores this, so one reader serves both. */
export function storedRun(run: Run): object {
  const samples = run.samples.map(storedSample);
  return { format: RUN_FORMAT, version: RUN_VERSION, vocabulary: VOCABULARY_VERSION, ...run, samples };
}

/** The small policy's weights are lists of numbers. Any other's may be many, so they are float32 in base64. */
export function writeRunFile(run: Run): string {
  const asList = run.config.policy.kind === FEATURE_POLICY;
  return JSON.stringify(packRun(run, storedRun(run)), (key, value) =>
    asList && value instanceof Float32Array ? [...value] : floatsInBase64(key, value),
  );
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`This is not a whole run file: ${messageOf(error)}`);
  }
}

/** It may have to load the base model that the file names. */
export async function readRunFile(text: string, registry = BUILT_IN): Promise<Run> {
  const file = parseJson(text);
  versionOf(file);
  const unpacked = await unpackRun(file).catch((error: unknown) => {
    if (error instanceof InputError || error instanceof LoadFailed) throw error;
    throw new InputError(`This run file is damaged in its packed weights or samples: ${messageOf(error)}.`);
  });
  return restoreRun(unpacked, registry);
}

function versionOf(file: unknown): number {
  const { data: versions } = header.safeParse(file);
  if (!versions)
    throw new InputError(`This is not a run file: it lacks "format": "${RUN_FORMAT}" and a version.`);
  if (versions.version > RUN_VERSION || versions.vocabulary > VOCABULARY_VERSION) {
    throw new InputError(
      'This run file comes from a newer version of Credit Lab. Update the lab to open it.',
    );
  }
  return versions.version;
}

export function restoreRun(file: unknown, registry = BUILT_IN): Run {
  const { data, error } = runSchema(registry).safeParse(migrateRun(file, versionOf(file)));
  if (error)
    throw new InputError(
      `This run file is damaged at ${error.issues[0].path.join('.')}: ${error.issues[0].message}.`,
    );
  const config = parseConfig(data.config, registry);
  if (!PRESETS.has(config.preset))
    throw new InputError(`This run file names a preset, "${config.preset}", that this version lacks.`);
  return { ...data, config };
}

const MAX_MEGABYTES = 256;

/** Call before reading a file, so that a huge one is refused at once. */
export function checkRunFileSize(bytes: number): void {
  if (bytes > MAX_MEGABYTES * 2 ** 20) throw new InputError(`A run file may be at most ${MAX_MEGABYTES} MB.`);
}
