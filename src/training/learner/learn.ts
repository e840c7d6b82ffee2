import { queueCredit, type BatchCredit } from '../../algorithms/advantages/credit';
import { spread } from '../../algorithms/advantages/table';
import type { Checkpoint } from '../checkpoint';
import type { Config } from '../config/schema';
import { BUILT_IN } from '../registry';
import type { Batch } from '../rollouts/batch';
import { descend, type Descended } from './adam';
import { aimOf, criticGradient, lessonOf, policyGradient, type PolicyStatistic } from './gradients';
import {
  descendInShards,
  shardGradients,
  shardsOf,
  type ShardGradient,
  type ShardJob,
  type StepTrace,
} from './shards';

/** `kl` is from the policy that played the batch to the one being updated. */
export type Optimisation = Record<PolicyStatistic | 'gradientNorm', number> & { criticLoss?: number };

export type Learned = Pick<Checkpoint, 'policy' | 'critic'> & {
  credit: BatchCredit;
  optimisation: Optimisation;
  /** Of an update in shards. */
  trace?: StepTrace;
};

/**
 * Advantages, then the update. It keeps no state: all it needs is in the checkpoint.
 * Unless it is in shards, nothing is read until all the work is queued, so a GPU is waited for once.
 */
export async function learn(
  batch: Batch,
  checkpoint: Checkpoint,
  config: Config,
  registry = BUILT_IN,
  gradients = (job: ShardJob): Promise<ShardGradient[]> => shardGradients(job, registry),
): Promise<Learned> {
  const { optimiser } = config;
  const aim = await aimOf(checkpoint.base, config.loss, registry);
  const queued = queueCredit(batch.turns, config.credit, registry.estimators);
  const { advantage, terms } = queued;
  const lesson = lessonOf(batch, aim);
  const whole = aim.learning.slice
    ? undefined
    : descend(checkpoint.policy, optimiser, () => policyGradient(lesson, advantage, aim));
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

  const inShards = (): ReturnType<typeof descendInShards> => {
    const job = {
      shards: shardsOf(lesson, aim),
      advantages: credit.advantage,
      base: aim.base,
      options: aim.options,
    };
    return descendInShards(checkpoint.policy, optimiser, (weights) => gradients({ ...job, weights }));
  };
  const { state, report, trace }: Descended<PolicyStatistic> & Pick<Learned, 'trace'> =
    descended ?? (await inShards());
  if (!critic) return { credit, policy: state, optimisation: report, trace };
  const optimisation = { ...report, criticLoss: critic.report.criticLoss };
  return { credit, policy: state, critic: critic.state, optimisation, trace };
}
