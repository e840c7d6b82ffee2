import { EXPECTED_REWARD, summarise, type Tally } from '../rollouts/tally';
import type { Model } from '../policies/contract';
import { FEATURE_POLICY, type Network } from '../policies/features/network';
import type { Runner } from '../rollouts/runner';
import { environmentsOf, type Config } from './config/schema';
import { groupSpecs, type GroupSpec } from '../rollouts/spec';
import type { RolloutSource } from './source';

export interface Scores {
  /** On a probe it is exact. */
  reward: number;
  turns: number;
  /** For sequences of tasks. */
  successByPosition?: number[];
  rewardByPosition?: number[];
  recall?: number;
  f1?: number;
  /** All of the task's own measures. */
  metrics: Record<string, number>;
}

export interface Evaluation extends Scores {
  /** In a mix, each environment on its own. */
  byEnvironment?: Record<string, Scores>;
}

/** One rollout each of tasks from the test split. They depend on the seed alone, so policies meet the same ones. */
export function evaluationSpecs(config: Config, count = config.evaluation.rollouts): GroupSpec[] {
  return groupSpecs(config, 'evaluation', count, { split: 'test', rollouts: 1, progress: 1 });
}

function scoresOf(tallies: Tally[]): Scores {
  const { reward, turns, successByPosition, rewardByPosition, metrics } = summarise(tallies);
  const positions = successByPosition.length > 1 ? { successByPosition, rewardByPosition } : {};
  const search = 'recall' in metrics ? { recall: metrics.recall, f1: metrics.f1 } : {};
  return { reward: metrics[EXPECTED_REWARD] ?? reward, turns, ...positions, ...search, metrics };
}

/** Random play: uniform over the legal moves where an agent lists them, and else over the policy's own choices. */
export function randomModel(base: Model, runner: Runner): Model {
  const blind: Network = {
    kind: FEATURE_POLICY,
    features: ['bias'],
    hidden: 1,
    weights: new Float32Array(2),
  };
  return runner.refusal(blind.kind) ? { ...base, weights: new Float32Array(base.weights.length) } : blind;
}

export async function evaluate(policy: Model, config: Config, source: RolloutSource): Promise<Evaluation> {
  const specs = evaluationSpecs(config);
  return evaluationOf(config, specs, await source.tallies(specs, { policy }));
}

export function evaluationOf(config: Config, specs: GroupSpec[], tallies: Tally[]): Evaluation {
  if (config.mixWith === 'none') return scoresOf(tallies);
  const parts = environmentsOf(config).map((name) => [
    name,
    scoresOf(tallies.filter((_, index) => specs[index].environment === name)),
  ]);
  return { ...scoresOf(tallies), byEnvironment: Object.fromEntries(parts) };
}
