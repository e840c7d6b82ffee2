import type { Model } from '../policies/contract';
import type { Network } from '../policies/features/network';
import type { AdapterOptions } from '../policies/tinker/options';
import type { Trainable } from './learner/adam';
import type { Networks } from '../rollouts/spec';

/** How far a run has come. Random streams derive from the seed and `update`, so they need no state. */
export interface Position {
  /** Updates done. */
  update: number;
  /** Tokens generated and rollouts played so far, forks and dropped groups included. */
  decisions: number;
  rollouts: number;
  /** The adaptive truncation rule's current ε. */
  threshold?: number;
}

/** What a policy in training saves, and is restored from. */
export interface PolicyState {
  policy: Trainable;
  critic?: Trainable<Network>;
  /** The policy before any update: the KL reference, and the "before" of evaluations. */
  base: Model;
  /** The policies of the last updates, oldest first. The oldest plays the next batch. */
  stale: Model[];
}

/** Enough to resume exactly. */
export type Checkpoint = Position & PolicyState;

/** A pretrained model's checkpoint, whose weights are on a server. It holds neither that server's address nor a key. */
export interface Adapter extends Position {
  model: string;
  options: AdapterOptions;
  /** The server's name for the weights and the optimiser's state after `update`. Absent before the first. */
  state?: string;
}

export function playingNetworks({ stale, policy, critic }: PolicyState): Networks {
  return { policy: stale[0] ?? policy.network, critic: critic?.network };
}
