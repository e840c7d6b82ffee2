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
import { minibatchesOf, policyLoss, type LossSettings, type Minibatch } from '../learner/gradients';
import type { Optimisation } from '../learner/learn';

/** `logProb` is the sampler's, for the sampled tokens of all the sequences in turn. */
export interface SampledSequences extends Decisions {
  sequences: Sequence[];
}

export type SequenceBatch = Batch<SampledSequences>;

export interface Server {
  tinker: Tinker;
  /**
   * The API's loss is a sum over tokens. SkyRL's JAX back end takes the mean within each sequence instead, prompt
   * included, and then over sequences, which would favour short ones.
   */
  averages: boolean;
}

/** That back end alone answers a forward pass with each token's loss and no sum. */
export async function isSkyRlJax(tinker: Tinker): Promise<boolean> {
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

type Report = Omit<Optimisation, 'criticLoss' | 'gradientNorm' | 'samplerGap'>;
type LogProbs = { logProb: Float32Array; oldLogProb: Float32Array; baseLogProb?: Float32Array };

/** The slope of the lab's own loss by each sampled token's log-probability, and what the charts show of that loss. */
function slopeOf(
  minibatch: Minibatch,
  advantage: Float32Array,
  { logProb, oldLogProb, baseLogProb }: LogProbs,
  settings: Pick<LossSettings, 'loss' | 'options'>,
): Report & { slope: Float32Array } {
  return tf.tidy(() => {
    const inputs = {
      logProb: tf.tensor1d(logProb),
      oldLogProb: tf.tensor1d(oldLogProb),
      baseLogProb: baseLogProb && tf.tensor1d(baseLogProb),
      advantage: tf.tensor1d(advantage),
      share: tf.tensor1d(minibatch.share),
    };
    const own = policyLoss(minibatch, inputs, settings);
    const [loss, clipFraction, kl] = [own.loss, own.clipFraction, own.kl].map((one) => one.dataSync()[0]);
    // The tokens were drawn from the distribution, so their mean surprise estimates its entropy.
    return {
      slope: own.slope.dataSync<'float32'>(),
      loss,
      clipFraction,
      kl,
      entropy: -mean([...oldLogProb]),
    };
  });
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

  const sequencesOf = ({ decisions }: Minibatch): Sequence[] => (decisions as SampledSequences).sequences;
  const logProbsBy = async (
    method: 'forward' | 'base_logprobs',
    minibatch: Minibatch,
  ): Promise<Float32Array> => {
    const sequences = sequencesOf(minibatch);
    return atSampled(
      sequences,
      await tinker(method, { sequences: sequences.map(({ tokens }) => ({ tokens })) }),
    );
  };
  // The server's own loss takes its ratio against the sampler. Ours take it against the learner at the start, since
  // the sampler's rounding alone would carry a turn's or a rollout's ratio past its clip.
  const references = await Promise.all(
    minibatches.map(async (minibatch) => ({
      oldLogProb: native ? minibatch.decisions.logProb : await logProbsBy('forward', minibatch),
      baseLogProb: options.kl > 0 ? await logProbsBy('base_logprobs', minibatch) : undefined,
    })),
  );

  const reports: Report[] = [];
  let samplerGap = 0;
  for (const step of range(optimiser.steps * minibatches.length)) {
    const [minibatch, reference] = [
      minibatches[step % minibatches.length],
      references[step % minibatches.length],
    ];
    const {
      share,
      cell,
      byToken: advantage = Float32Array.from(cell, (own) => credit.advantage[own]),
    } = minibatch;
    const sequences = sequencesOf(minibatch);

    let logProb = reference.oldLogProb;
    if (native) {
      const data = dataOf(
        sequences,
        logProb,
        advantage.map((own, at) => own * share[at]),
        averages,
      );
      logProb = atSampled(sequences, await tinker('forward_backward', { sequences: data, ...native }));
    } else if (step > 0) logProb = await logProbsBy('forward', minibatch);
    const { slope, ...report } = slopeOf(minibatch, advantage, { logProb, ...reference }, settings);
    // Against the learner's own log-probabilities the ratio is 1, so the server's slope is the advantage that it is sent.
    if (!native)
      await tinker('forward_backward', {
        sequences: dataOf(sequences, logProb, slope, averages),
        loss: 'importance_sampling',
      });

    // The API's own β stay: SkyRL keeps them in the model's bfloat16, where our 0.999 would round to 1.
    const adam = { learning_rate: optimiser.learningRate, grad_clip_norm: optimiser.maxGradientNorm };
    const metrics = await tinker('optim_step', { adam });
    const [, gradientNorm] = Object.entries(metrics).find(([name]) => /grad_(norm|l2)/.test(name)) ?? [];
    reports.push({ ...report, ...(gradientNorm !== undefined && { gradientNorm }) });
    // Only at the first step do the sampler and the learner have the same weights.
    if (step === 0)
      samplerGap = mean([...logProb].map((own, at) => Math.abs(own - minibatch.decisions.logProb[at])));
  }
  return { ...combined(reports, mean), samplerGap };
}
