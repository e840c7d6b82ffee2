/** What an estimator is. The page loads every one, so they reach tfjs only through the tensors that they are given. */
import type { Tensor } from '@tensorflow/tfjs';
import type * as z from 'zod';
import type { Explanation, Scene } from './explanation';
import type { Column, TurnTable } from './table';

/**
 * What rollouts must hold for an estimator, beyond their rewards. Training supplies it, and a log
 * that lacks it is refused.
 * - `critic`: values, from a critic that is trained towards the estimator's term `return`.
 * - `states` and `actions`: each turn's state key, and its observation and action as text.
 * - `entropies` and `logprobs`: those of each token or decision, as it was played.
 * - `forks`: the mean return of fresh continuations from before each turn, measured as `forked`.
 * - `truth`: the true Q and V, measured as `q` and `v`.
 * - `batch`: all the groups of a step at once.
 */
export type Need = 'critic' | 'states' | 'actions' | 'entropies' | 'logprobs' | 'forks' | 'truth' | 'batch';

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
  /** By cell, for the turns whose tokens each have their own advantage. `advantage` holds their mean. */
  byToken?: Map<number, number[]>;
}

export interface Estimator<Options extends z.ZodRawShape = z.ZodRawShape> {
  name: string;
  title: string;
  summary: string;
  /** Where the method comes from. */
  source: string;
  /** Its settings, which join the config's `credit` section. Estimators share one by using the same object. */
  options: Options;
  /** Its source's values for shared options whose defaults differ. They are set when a user chooses it. */
  usual?: Record<string, number>;
  needs: Need[];
  /** Needs that depend on its settings. `needsOf` gives both kinds. */
  moreNeeds?(options: z.output<z.ZodObject<Options>>): Need[];
  /** A group of one gives it nothing to go by, so training refuses that. */
  comparesRollouts?: boolean;
  /** Awaited before `compute`, which cannot wait. */
  prepare?(options: z.output<z.ZodObject<Options>>): Promise<void>;
  compute(turns: Turns, options: z.output<z.ZodObject<Options>>): Estimate;
  explain(scene: Scene, options: z.output<z.ZodObject<Options>>): Explanation;
}

/** By default it has no options and no needs. */
export function defineEstimator<Options extends z.ZodRawShape = Record<never, never>>(
  estimator: Omit<Estimator<Options>, 'options' | 'needs'> & Partial<Estimator<Options>>,
): Estimator<Options> {
  return { options: {} as Options, needs: [], ...estimator };
}
