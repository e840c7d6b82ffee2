import { tokenAdvantages, type QueuedCredit } from '../../algorithms/advantages/credit';
import { spread } from '../../algorithms/advantages/table';
import { mean, range } from '../../core/math';
import { onGpu } from '../../policies/tensors/shapes';
import type { PolicyState } from '../checkpoint';
import type { Config } from '../config/schema';
import { BUILT_IN } from '../registry';
import type { Batch } from '../../rollouts/batch';
import { combined, descend, type Trainable } from './adam';
import {
  lossSettingsOf,
  criticGradient,
  minibatchesOf,
  policyGradient,
  type Minibatch,
  type PolicyStatistic,
} from './gradients';
import {
  descendOnDevice,
  descendOnShards,
  joinTraces,
  type Stepped,
  shardGradients,
  shardsOf,
  type ShardGradient,
  type ShardJob,
  type StepTrace,
} from './shards';

/** `kl` is from the policy that played the batch to the one being updated. */
export interface Optimisation extends Record<PolicyStatistic, number> {
  /** Not every server reports it. */
  gradientNorm?: number;
  criticLoss?: number;
  /** On a server: the mean distance between the sampler's and the learner's log-probability of a token. */
  samplerGap?: number;
}

export type Learned = Pick<PolicyState, 'policy' | 'critic'> & {
  optimisation: Optimisation;
  /** Of an update in shards. */
  trace?: StepTrace;
};

type TakeStep = (state: Trainable, minibatch: Minibatch) => Promise<Stepped>;

/** So many passes over the minibatches. The report is the mean over all their steps. */
async function stepByStep(
  start: Trainable,
  minibatches: Minibatch[],
  passes: number,
  takeStep: TakeStep,
): Promise<Stepped> {
  let state = start;
  const steps: Omit<Stepped, 'state'>[] = [];
  for (const minibatch of range(passes).flatMap(() => minibatches)) {
    const { state: next, ...step } = await takeStep(state, minibatch);
    state = next;
    steps.push(step);
  }
  const traces = steps.slice(-minibatches.length).flatMap(({ trace }) => trace ?? []);
  return {
    state,
    report: combined(
      steps.map(({ report }) => report),
      mean,
    ),
    trace: traces.length > 0 ? joinTraces(traces) : undefined,
  };
}

/**
 * The update of weights that are at hand. The state passed in is left as it was, so a failure loses nothing.
 * Without shards or minibatches, nothing is read until all the work is queued, so a GPU is waited for once.
 */
export async function learn(
  batch: Batch,
  queued: QueuedCredit,
  checkpoint: PolicyState,
  config: Config,
  registry = BUILT_IN,
  gradients = (job: ShardJob): Promise<ShardGradient[]> => shardGradients(job, registry),
): Promise<Learned> {
  const { optimiser } = config;
  const settings = await lossSettingsOf(checkpoint.base, config.loss, registry);
  const byToken = queued.isByToken ? tokenAdvantages(await queued.read(), batch.turns) : undefined;
  const minibatches = minibatchesOf(batch, settings, optimiser.minibatches, byToken);
  const { advantage, terms } = queued;
  const whole =
    settings.learning.inShards || minibatches.length > 1
      ? undefined
      : descend(checkpoint.policy, optimiser, () => policyGradient(minibatches[0], advantage, settings));
  const fitted =
    checkpoint.critic &&
    descend(checkpoint.critic, { ...optimiser, learningRate: optimiser.criticLearningRate }, () =>
      criticGradient(
        batch,
        terms.return instanceof Float64Array
          ? new Float32Array(spread(terms.return, advantage.size))
          : terms.return.flatten(),
      ),
    );
  const [descended, critic, credit] = await Promise.all([whole, fitted, queued.read()]);

  const takeStep: TakeStep = async (state, minibatch) => {
    const advantages = credit.advantage;
    const gradientOf = (some: Minibatch): ReturnType<typeof policyGradient> =>
      policyGradient(some, advantages, settings);
    if (!settings.learning.inShards)
      return descend(state, { ...optimiser, steps: 1 }, () => gradientOf(minibatch));
    const shards = shardsOf(minibatch, settings);
    if (onGpu()) return descendOnDevice(state, optimiser, shards, gradientOf);
    const job = {
      shards,
      advantages,
      weights: state.network.weights,
      base: settings.base,
      options: settings.options,
    };
    return descendOnShards(state, optimiser, await gradients(job));
  };
  const { state, report, trace }: Stepped =
    descended ?? (await stepByStep(checkpoint.policy, minibatches, optimiser.steps, takeStep));
  if (!critic) return { policy: state, optimisation: report, trace };
  const optimisation = { ...report, criticLoss: critic.report.criticLoss };
  return { policy: state, critic: critic.state, optimisation, trace };
}
