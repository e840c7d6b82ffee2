/** The stored form of a run. `migrations.ts` brings older files to it. */
import * as z from 'zod';
import { STOP_REASONS, turnsOf } from '../core/rollout';
import { weightCount, type Model } from '../policies/contract';
import { FEATURE_POLICY, type Network } from '../policies/features/network';
import { adapterOptions } from '../policies/tinker/options';
import type { EnvironmentName } from '../envs/registry';
import { groupSchema } from '../core/rolloutSchema';
import type { Registry } from './registry';
import type { Run } from './run';
import type { Trainable } from './learner/adam';

const count = z.int().nonnegative();
const series = z.array(z.number());
const numbers = z.record(z.string(), z.number());

const packed = z
  .base64()
  .transform(z.util.base64ToUint8Array)
  .refine(({ length }) => length % 4 === 0)
  .transform(({ buffer }) => new Float32Array(buffer));
const floats = z
  .union([series, z.instanceof(Float32Array), packed])
  .transform((values) => Float32Array.from(values))
  .refine((values) => values.every(Number.isFinite), 'holds a number that is not finite');

function modelSchema({ policies }: Registry): z.ZodType<Model> {
  return z
    .looseObject({ kind: z.enum(Object.keys(policies)), weights: floats })
    .transform(({ kind, weights, ...rest }, context) => {
      const { data, error } = policies[kind].stored.safeParse(rest);
      const model = { kind, ...data, weights };
      if (error)
        for (const { path, message } of error.issues) context.addIssue({ code: 'custom', path, message });
      else if (weights.length !== weightCount(policies[kind].shapes(model)))
        context.addIssue('has the wrong number of weights');
      return model;
    });
}

const metrics = z.object({
  update: z.number(),
  decisions: z.number(),
  rollouts: count,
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
      gradientNorm: z.number().optional(),
      samplerGap: z.number().optional(),
      criticLoss: z.number().optional(),
    })
    .optional(),
});

const turnCredit = z.object({
  advantage: z.number(),
  terms: numbers,
  byToken: z.array(z.number()).optional(),
});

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

const position = z.object({
  update: count,
  decisions: count,
  rollouts: count,
  threshold: z.number().optional(),
});

const adapter = position
  .extend({
    model: z.string().min(1),
    options: adapterOptions,
    state: z.string().startsWith('tinker://').optional(),
  })
  .refine(({ update, state }) => update === 0 || state !== undefined, 'does not name its saved state');

/** The config is left for `parseConfig`, which words its own refusals. */
export function runSchema(registry: Registry): z.ZodType<Omit<Run, 'config'> & { config: unknown }> {
  const model = modelSchema(registry);
  const critic = model.refine(({ kind }) => kind === FEATURE_POLICY, 'is not a critic') as z.ZodType<Network>;
  const trainable = <M extends Model>(network: z.ZodType<M>): z.ZodType<Trainable<M>> =>
    z
      .object({ network, momentum: floats, variance: floats, steps: count })
      .refine(
        ({ network, momentum, variance }) =>
          [momentum, variance].every(({ length }) => length === network.weights.length),
        'has optimiser state of the wrong size',
      );

  const checkpoint = position.extend({
    policy: trainable(model),
    critic: trainable(critic).optional(),
    base: model,
    stale: z.array(model),
  });

  const spec = z.object({
    id: z.string(),
    seed: count,
    environment: z.enum(Object.keys(registry.environments) as EnvironmentName[]),
    split: z.enum(['train', 'test']),
    rollouts: count,
    progress: z.number(),
    threshold: z.number().optional(),
  });

  const sample = z
    .object({
      update: z.number(),
      group: groupSchema,
      credit: z.array(z.array(turnCredit)),
      origin: z.object({ spec, networks: z.object({ policy: model, critic: critic.optional() }) }).optional(),
    })
    .refine(
      ({ group, credit }) =>
        group.rollouts.every((rollout, index) => credit[index]?.length === turnsOf(rollout).length),
      'has credit that does not match its turns',
    );

  return z.object({
    name: z.string().optional(),
    config: z.unknown(),
    dataset: z.object({ environment: z.string(), name: z.string(), content: z.unknown() }).optional(),
    player: z.string().optional(),
    spending: numbers.optional(),
    prompting: z
      .object({
        prompts: z.object({ solve: z.string(), note: z.string(), update: z.string() }),
        temperature: z.number().optional(),
      })
      .optional(),
    checkpoint: checkpoint.optional(),
    adapter: adapter.optional(),
    history: z.array(metrics),
    samples: z.array(sample),
    random: evaluation.optional(),
    before: evaluation.optional(),
    after: evaluation.optional(),
  });
}
