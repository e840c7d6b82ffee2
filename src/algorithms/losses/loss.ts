/**
 * A loss returns its value and its slope ∂/∂log π for every decision. With the slope written out,
 * a policy's backward pass is the same for all of them and needs no tape.
 */
import type { Tensor } from '@tensorflow/tfjs';
import type { LossOptions } from './options';
import type { Segments } from './segments';

export interface Decisions {
  /** log π − log π_old */
  logRatio: Tensor;
  advantage: Tensor;
  /** Built on demand, as most losses need neither. */
  turns(): Segments;
  rollouts(): Segments;
}

export interface Objective {
  value: Tensor;
  slope: Tensor;
  /** 0 where clipping removed the gradient. */
  kept: Tensor;
}

export interface Loss {
  name: string;
  title: string;
  /** Set where the method's definition fixes it. */
  aggregation?: LossOptions['aggregation'];
  /** The settings that it reads, of those that not every loss does. A user who sets another is told so. */
  uses?: (keyof LossOptions)[];
  objective(decisions: Decisions, options: LossOptions): Objective;
}
