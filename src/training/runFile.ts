/** The run file: one JSON object. Floats are written in full, so a checkpoint survives exactly. */
import * as z from 'zod';
import { InputError, messageOf } from '../core/errors';
import { VOCABULARY_VERSION } from '../envs/features';
import { STOP_REASONS, turnsOf } from '../core/rollout';
import { ENVIRONMENTS, type EnvironmentName } from '../envs/registry';
import { groupSchema } from '../traces/rolloutSchema';
import { parseConfig } from './config/edit';
import { PRESETS } from './presets';
import type { Run } from './run';

export const RUN_FORMAT = 'credit-lab-run';
export const RUN_VERSION = 1;

const count = z.int().nonnegative();
const series = z.array(z.number());
const numbers = z.record(z.string(), z.number());
const floats = z.union([series, z.instanceof(Float32Array)]).transform((values) => Float32Array.from(values));

const network = z
  .object({ features: z.array(z.string()), hidden: count, weights: floats })
  .refine(
    ({ features, hidden, weights }) => weights.length === (features.length + 1) * hidden,
    'has the wrong number of weights',
  );

const trainable = z
  .object({ network, momentum: floats, variance: floats, steps: count })
  .refine(
    ({ network, momentum, variance }) =>
      [momentum, variance].every(({ length }) => length === network.weights.length),
    'has optimiser state of the wrong size',
  );

const checkpoint = z.object({
  update: count,
  decisions: count,
  policy: trainable,
  critic: trainable.optional(),
  base: network,
  stale: z.array(network),
  threshold: z.number().optional(),
});

const metrics = z.object({
  update: z.number(),
  decisions: z.number(),
  reward: z.number(),
  turns: z.number(),
  rewardByPosition: series,
  successByPosition: series,
  rewardByTurn: series,
  discoveriesByTurn: series,
  stops: z.record(z.enum(STOP_REASONS), series),
  truncatedShare: z.number(),
  flatShare: z.number(),
  metrics: numbers,
  meanAdvantage: z.number(),
  reweightedMeanAdvantage: z.number(),
  temperature: z.number().nullable(),
  optimisation: z
    .object({
      loss: z.number(),
      clipFraction: z.number(),
      kl: z.number(),
      entropy: z.number(),
      gradientNorm: z.number(),
      criticLoss: z.number().optional(),
    })
    .optional(),
});

const spec = z.object({
  id: z.string(),
  seed: count,
  environment: z.enum(Object.keys(ENVIRONMENTS) as EnvironmentName[]),
  split: z.enum(['train', 'test']),
  rollouts: count,
  progress: z.number(),
  threshold: z.number().optional(),
});

const turnCredit = z.object({
  return: z.number(),
  baseline: z.number(),
  scale: z.number(),
  weight: z.number(),
  advantage: z.number(),
});

const sample = z
  .object({
    update: z.number(),
    group: groupSchema,
    credit: z.array(z.array(turnCredit)),
    origin: z
      .object({ spec, networks: z.object({ policy: network, critic: network.optional() }) })
      .optional(),
  })
  .refine(
    ({ group, credit }) =>
      group.rollouts.every((rollout, index) => credit[index]?.length === turnsOf(rollout).length),
    'has credit that does not match its turns',
  );

const scores = z.object({
  reward: z.number(),
  turns: z.number(),
  successByPosition: series.optional(),
  rewardByPosition: series.optional(),
  recall: z.number().optional(),
  f1: z.number().optional(),
  metrics: numbers,
});

const evaluation = scores.extend({ byEnvironment: z.record(z.string(), scores).optional() });

const runSchema = z.object({
  config: z.unknown(),
  dataset: z.object({ environment: z.string(), name: z.string(), content: z.unknown() }).optional(),
  player: z.string().optional(),
  spending: numbers.optional(),
  checkpoint: checkpoint.optional(),
  history: z.array(metrics),
  samples: z.array(sample),
  random: evaluation.optional(),
  before: evaluation.optional(),
  after: evaluation.optional(),
});

const header = z.object({
  format: z.literal(RUN_FORMAT),
  version: z.int().positive(),
  vocabulary: z.int().positive(),
});

/** The browser's database stores runs under the same header, so one reader serves both. */
export const RUN_HEADER = { format: RUN_FORMAT, version: RUN_VERSION, vocabulary: VOCABULARY_VERSION };

export function writeRunFile(run: Run): string {
  return JSON.stringify({ ...RUN_HEADER, ...run }, (_, value) =>
    value instanceof Float32Array ? [...value] : value,
  );
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`This is not a whole run file: ${messageOf(error)}`);
  }
}

export function readRunFile(text: string): Run {
  return restoreRun(parseJson(text));
}

export function restoreRun(file: unknown): Run {
  const { data: versions } = header.safeParse(file);
  if (!versions)
    throw new InputError(`This is not a run file: it lacks "format": "${RUN_FORMAT}" and a version.`);
  if (versions.version > RUN_VERSION || versions.vocabulary > VOCABULARY_VERSION) {
    throw new InputError(
      'This run file comes from a newer version of Credit Lab. Update the lab to open it.',
    );
  }
  const { data, error } = runSchema.safeParse(file);
  if (error)
    throw new InputError(
      `This run file is damaged at ${error.issues[0].path.join('.')}: ${error.issues[0].message}.`,
    );
  const config = parseConfig(data.config);
  if (!PRESETS.has(config.preset))
    throw new InputError(`This run file names a preset, "${config.preset}", that this version lacks.`);
  return { ...data, config };
}

const MAX_MEGABYTES = 256;

/** Call before reading a file, so that a huge one is refused at once. */
export function checkRunFileSize(bytes: number): void {
  if (bytes > MAX_MEGABYTES * 2 ** 20) throw new InputError(`A run file may be at most ${MAX_MEGABYTES} MB.`);
}
