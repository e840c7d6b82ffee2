/** One update on a Tinker server: the lab's loss gives each sampled token a slope, and the server does the rest. */
import * as tf from '@tensorflow/tfjs';
import { tokenAdvantages, type BatchCredit } from '../../algorithms/advantages/credit';
import type { LossOptions } from '../../algorithms/losses/options';
import { mean, range } from '../../core/math';
import type { Decisions } from '../../policies/contract';
import type { Datum, Methods, Tinker } from '../../policies/tinker/api';
import type { Sequence } from '../../policies/tinker/speaker';
import type { Batch } from '../../rollouts/batch';
import type { Runner } from '../../rollouts/runner';
import { combined } from '../learner/adam';
import { minibatchesOf, policyLoss, type Minibatch } from '../learner/gradients';
import type { Optimisation } from '../learner/learn';

/** `logProb` is the sampler's, for the sampled tokens of all the sequences in turn. */
export interface SampledSequences extends Decisions {
  sequences: Sequence[];
}

export type SequenceBatch = Batch<SampledSequences>;

export interface Server {
  tinker: Tinker;
  /** As `averagesLoss` finds. */
  averages: boolean;
}

/**
 * The API's loss is a sum over tokens. SkyRL's JAX back end takes the mean within each sequence instead, prompt included,
 * and then over sequences, which would favour short ones. It alone answers a forward pass with each token's loss and no sum.
 */
export async function averagesLoss(tinker: Tinker): Promise<boolean> {
  const { reports } = await tinker('forward', { sequences: [{ tokens: [0, 0] }] });
  return reports.includes('elementwise_loss') && !reports.includes('loss:sum');
}

function sliceSequences(
  { logProb, sequences }: SampledSequences,
  from: number,
  to: number,
): SampledSequences {
  let end = 0;
  const within = sequences.filter(({ sampled }) => (end += sampled.length) > from && end <= to);
  return { logProb: logProb.slice(from, to), sequences: within };
}

/** The server's lists are by target, and the first token is nobody's target. */
function atSampled(sequences: Sequence[], { logprobs }: { logprobs: number[][] }): Float32Array {
  return Float32Array.from(
    sequences.flatMap(({ sampled }, index) => sampled.map((place) => logprobs[index][place - 1])),
  );
}

/** Both lists have a number for each sampled token. Prompts and observations get 0. */
function dataOf(
  sequences: Sequence[],
  logProb: Float32Array,
  weights: Float32Array,
  averages: boolean,
): Datum[] {
  let next = 0;
  return sequences.map(({ tokens, sampled }) => {
    const targets = tokens.length - 1;
    const scale = averages ? targets * sequences.length : 1;
    const [logprobs, advantages] = [new Array(targets).fill(0), new Array(targets).fill(0)];
    for (const place of sampled) {
      logprobs[place - 1] = logProb[next];
      advantages[place - 1] = weights[next++] * scale;
    }
    return { tokens, logprobs, advantages };
  });
}

/** The server's own loss where it is the same as ours, which saves a forward pass. */
function serverLoss(
  options: LossOptions,
): Omit<Parameters<Methods['forward_backward']>[0], 'sequences'> | undefined {
  const { objective, dualClip, kl, clipLow, clipHigh } = options;
  if (objective !== 'clipped' || dualClip > 0 || kl > 0) return undefined;
  return { loss: 'ppo', config: { clip_low_threshold: 1 - clipLow, clip_high_threshold: 1 + clipHigh } };
}

export async function learnOnServer(
  batch: SequenceBatch,
  credit: BatchCredit,
  { config, registry }: Runner,
  { tinker, averages }: Server,
): Promise<Optimisation> {
  const { optimiser, loss: options } = config;
  const settings = { options, loss: registry.losses[options.objective], learning: { slice: sliceSequences } };
  const minibatches = minibatchesOf(
    batch,
    settings,
    optimiser.minibatches,
    tokenAdvantages(credit, batch.turns),
  );
  const native = serverLoss(options);

  async function step(
    minibatch: Minibatch,
  ): Promise<Required<Omit<Optimisation, 'criticLoss' | 'gradientNorm'>>> {
    const { sequences, logProb: sampledAt } = minibatch.decisions as SampledSequences;
    const {
      share,
      cell,
      byToken: advantage = Float32Array.from(cell, (own) => credit.advantage[own]),
    } = minibatch;
    const weights = advantage.map((own, at) => own * share[at]);
    const plain = { sequences: sequences.map(({ tokens }) => ({ tokens })) };

    const baseLogProb =
      options.kl > 0 ? atSampled(sequences, await tinker('base_logprobs', plain)) : undefined;
    const logProb = atSampled(
      sequences,
      native
        ? await tinker('forward_backward', {
            sequences: dataOf(sequences, sampledAt, weights, averages),
            ...native,
          })
        : await tinker('forward', plain),
    );
    const { slope, ...report } = tf.tidy(() => {
      const inputs = {
        logProb: tf.tensor1d(logProb),
        oldLogProb: tf.tensor1d(sampledAt),
        baseLogProb: baseLogProb && tf.tensor1d(baseLogProb),
        advantage: tf.tensor1d(advantage),
        share: tf.tensor1d(share),
      };
      const own = policyLoss(minibatch, inputs, settings);
      const [loss, clipFraction, kl] = [own.loss, own.clipFraction, own.kl].map((one) => one.dataSync()[0]);
      return { slope: own.slope.dataSync<'float32'>(), loss, clipFraction, kl };
    });
    // Against the learner's own log-probabilities the ratio is 1, so the server's slope is the advantage that it is sent.
    if (!native)
      await tinker('forward_backward', {
        sequences: dataOf(sequences, logProb, slope, averages),
        loss: 'importance_sampling',
      });

    const { learningRate, maxGradientNorm } = optimiser;
    // The API's own β stay: SkyRL keeps them in the model's bfloat16, where our 0.999 would round to 1.
    const adam = { learning_rate: learningRate, grad_clip_norm: maxGradientNorm };
    const metrics = await tinker('optim_step', { adam });
    const [, gradientNorm] = Object.entries(metrics).find(([name]) => /grad_(norm|l2)/.test(name)) ?? [];
    return {
      ...report,
      ...(gradientNorm !== undefined && { gradientNorm }),
      // The tokens were drawn from the distribution, so their mean surprise estimates its entropy.
      entropy: -mean([...sampledAt]),
      samplerGap: mean([...logProb].map((own, at) => Math.abs(own - sampledAt[at]))),
    };
  }

  const reports = [];
  for (const minibatch of range(optimiser.steps).flatMap(() => minibatches))
    reports.push(await step(minibatch));
  // Only at the first step do the sampler and the learner have the same weights.
  return { ...combined(reports, mean), samplerGap: reports[0].samplerGap };
}
