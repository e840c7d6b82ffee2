import { queueCredit, type BatchCredit } from '../../algorithms/advantages/credit';
import { spread } from '../../algorithms/advantages/table';
import type { Checkpoint } from '../checkpoint';
import type { Config } from '../config/schema';
import { BUILT_IN } from '../registry';
import type { Batch } from '../rollouts/batch';
import { descend } from './adam';
import { criticGradient, lessonOf, policyGradient, type Aim, type PolicyStatistic } from './gradients';

/** `kl` is from the policy that played the batch to the one being updated. */
export type Optimisation = Record<PolicyStatistic | 'gradientNorm', number> & { criticLoss?: number };

export type Learned = Pick<Checkpoint, 'policy' | 'critic'> & {
  credit: BatchCredit;
  optimisation: Optimisation;
};

export async function aimOf(base: Aim['base'], options: Aim['options'], registry = BUILT_IN): Promise<Aim> {
  const learning = await registry.policies[base.kind].loadLearning();
  return { learning, base, loss: registry.losses[options.objective], options };
}

/**
 * Advantages, then the update. It keeps no state: all it needs is in the checkpoint.
 * Nothing is read until all the work is queued, so a GPU is waited for once.
 */
export async function learn(
  batch: Batch,
  checkpoint: Checkpoint,
  config: Config,
  registry = BUILT_IN,
): Promise<Learned> {
  const { optimiser } = config;
  const aim = await aimOf(checkpoint.base, config.loss, registry);
  const queued = queueCredit(batch.turns, config.credit, registry.estimators);
  const { advantage, terms } = queued;
  const [policy, critic, credit] = await Promise.all([
    descend(checkpoint.policy, optimiser, () => policyGradient(lessonOf(batch, aim), advantage, aim)),
    checkpoint.critic &&
      descend(checkpoint.critic, { ...optimiser, learningRate: optimiser.criticLearningRate }, () =>
        criticGradient(
          batch,
          terms.return instanceof Float64Array
            ? new Float32Array(spread(terms.return, advantage.size))
            : terms.return.flatten(),
        ),
      ),
    queued.read(),
  ]);
  if (!critic) return { credit, policy: policy.state, optimisation: policy.report };
  const optimisation = { ...policy.report, criticLoss: critic.report.criticLoss };
  return { credit, policy: policy.state, critic: critic.state, optimisation };
}
