/** What an estimator is. The page loads every one, so they reach tfjs only through the tensors that they are given. */
import type { Tensor } from '@tensorflow/tfjs';
import type * as z from 'zod';
import type { Explanation, Scene } from './explanation';
import type { Column, TurnTable } from './table';

/**
 * What rollouts must hold for an estimator, beyond their rewards. Training supplies it, and Inspect
 * says when a log lacks it. A critic is trained towards the estimator's term `return`.
 */
export type Need = 'critic' | 'states';

export interface Turns extends TurnTable {
  /** The column as a tensor that broadcasts over [group, rollout, episode, turn]. */
  upload(column: Column): Tensor;
}

/** A column, or a tensor that broadcasts to the turns. Sums of rewards belong in columns, which are float64. */
export type Quantity = Column | Tensor;

export interface Estimate {
  /** Masked turns and padding may hold anything finite. */
  advantage: Quantity;
  /** The working, under the names that `explain` uses. */
  terms: Record<string, Quantity>;
}

export interface Estimator<Options extends z.ZodRawShape = z.ZodRawShape> {
  name: string;
  title: string;
  summary: string;
  /** Where the method comes from. */
  source: string;
  /** Its settings, which join the config's `credit` section. Estimators share one by using the same object. */
  options: Options;
  needs: Need[];
  compute(turns: Turns, options: z.output<z.ZodObject<Options>>): Estimate;
  explain(scene: Scene, options: z.output<z.ZodObject<Options>>): Explanation;
}

export function defineEstimator<Options extends z.ZodRawShape>(
  estimator: Estimator<Options>,
): Estimator<Options> {
  return estimator;
}
