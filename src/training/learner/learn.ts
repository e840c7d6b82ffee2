import { creditColumn, packCredit, readCredit, type BatchCredit } from '../../algorithms/advantages';
import type { Checkpoint } from '../checkpoint';
import type { Config } from '../config/schema';
import type { Batch } from '../rollouts/batch';
import { descend } from './adam';
import { criticGradient, policyGradient, type PolicyStatistic } from './gradients';

/** `kl` is from the policy that played the batch to the one being updated. */
export type Optimisation = Record<PolicyStatistic | 'gradientNorm', number> & { criticLoss?: number };

export type Learned = Pick<Checkpoint, 'policy' | 'critic'> & {
  credit: BatchCredit;
  optimisation: Optimisation;
};

/**
 * Advantages, then the update. It keeps no state: all it needs is in the checkpoint.
 * Nothing is awaited until all the work is queued, so a GPU is waited for once.
 */
export async function learn(batch: Batch, checkpoint: Checkpoint, config: Config): Promise<Learned> {
  const { optimiser, loss } = config;
  const packed = packCredit(batch.turns, config.credit);
  const [policy, critic, credit] = await Promise.all([
    descend(checkpoint.policy, optimiser, () =>
      policyGradient(batch, creditColumn(packed, 'advantage'), checkpoint.base, loss),
    ),
    checkpoint.critic &&
      descend(checkpoint.critic, { ...optimiser, learningRate: optimiser.criticLearningRate }, () =>
        criticGradient(batch, creditColumn(packed, 'return')),
      ),
    readCredit(packed),
  ]);
  if (!critic) return { credit, policy: policy.state, optimisation: policy.report };
  const optimisation = { ...policy.report, criticLoss: critic.report.criticLoss };
  return { credit, policy: policy.state, critic: critic.state, optimisation };
}
