import type { Model } from '../policies/contract';
import type { Network } from '../policies/features/network';
import type { Trainable } from './learner/adam';
import type { Networks } from '../rollouts/spec';

/** Enough to resume exactly. Random streams derive from the seed and `update`, so they need no state. */
export interface Checkpoint {
  /** Updates done. */
  update: number;
  /** Decisions sampled for training so far. */
  decisions: number;
  /** Rollouts spent so far, forks and dropped ones included. Where it is absent, there were none of those. */
  rollouts?: number;
  policy: Trainable;
  critic?: Trainable<Network>;
  /** The policy before any update: the KL reference, and the "before" of evaluations. */
  base: Model;
  /** The policies of the last updates, oldest first. The oldest plays the next batch. */
  stale: Model[];
  /** The adaptive truncation rule's current ε. */
  threshold?: number;
}

export function playingNetworks({ stale, policy, critic }: Checkpoint): Networks {
  return { policy: stale[0] ?? policy.network, critic: critic?.network };
}
