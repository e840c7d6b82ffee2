import { assignCredit, type BatchCredit } from '../../algorithms/advantages';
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

/** Advantages, then the update. It keeps no state: all it needs is in the checkpoint. */
export async function learn(batch: Batch, checkpoint: Checkpoint, config: Config): Promise<Learned> {
  const { optimiser, loss } = config;
  const credit = await assignCredit(batch.turns, config.credit);
  const policy = await descend(checkpoint.policy, optimiser, () =>
    policyGradient(batch, credit.advantage, checkpoint.base, loss),
  );
  if (!checkpoint.critic) return { credit, policy: policy.state, optimisation: policy.report };

  const descent = { ...optimiser, learningRate: optimiser.criticLearningRate };
  const critic = await descend(checkpoint.critic, descent, () => criticGradient(batch, credit.return));
  const optimisation = { ...policy.report, criticLoss: critic.report.criticLoss };
  return { credit, policy: policy.state, critic: critic.state, optimisation };
}
