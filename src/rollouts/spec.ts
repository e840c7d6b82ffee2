import { deriveSeed } from '../core/rng';
import type { Dataset, Split } from '../envs/contract';
import type { EnvironmentName } from '../envs/registry';
import type { Model } from '../policies/contract';
import type { Network } from '../policies/features/network';
import { environmentsOf, type Config } from '../training/config/schema';

/** All that defines a run. */
export interface Setup {
  config: Config;
  dataset?: Dataset;
}

/** All that defines a group, given the networks that play it. */
export interface GroupSpec {
  id: string;
  seed: number;
  environment: EnvironmentName;
  /** The test split is never cut, and uses the evaluation's sequence length. */
  split: Split;
  rollouts: number;
  /** The share of the run that is done, for the tool cost's warm-up. */
  progress: number;
  /** The adaptive rule's current ε. */
  threshold?: number;
}

export interface Networks {
  policy: Model;
  critic?: Network;
}

/** The groups of one update, or of an evaluation. In a mix, the environments take turns. */
export function groupSpecs(
  config: Config,
  stream: string,
  count: number,
  shared: Omit<GroupSpec, 'id' | 'seed' | 'environment'>,
): GroupSpec[] {
  const environments = environmentsOf(config);
  return Array.from({ length: count }, (_, index) => ({
    ...shared,
    id: `${stream}/${index}`,
    seed: deriveSeed(config.seed, stream, index),
    environment: environments[index % environments.length],
  }));
}
