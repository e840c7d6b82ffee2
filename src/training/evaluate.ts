import { summarise, type Tally } from './rollouts/tally';
import type { Network } from '../policies/features/network';
import { environmentsOf, type Config } from './config/schema';
import { groupSpecs, type GroupSpec } from './rollouts/arena';
import type { RolloutSource } from './rollouts/source';

export interface Scores {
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

/** One rollout each of unseen tasks. They depend on the seed alone, so policies meet the same ones. */
export function evaluationSpecs(config: Config, count = config.evaluation.rollouts): GroupSpec[] {
  return groupSpecs(config, 'evaluation', count, { split: 'test', rollouts: 1, progress: 1 });
}

function scoresOf(tallies: Tally[]): Scores {
  const { reward, turns, successByPosition, rewardByPosition, metrics } = summarise(tallies);
  const positions = successByPosition.length > 1 ? { successByPosition, rewardByPosition } : {};
  const search = 'recall' in metrics ? { recall: metrics.recall, f1: metrics.f1 } : {};
  return { reward, turns, ...positions, ...search, metrics };
}

export async function evaluate(policy: Network, config: Config, source: RolloutSource): Promise<Evaluation> {
  const specs = evaluationSpecs(config);
  const tallies = await source.tallies(specs, { policy });
  if (config.mixWith === 'none') return scoresOf(tallies);
  const parts = environmentsOf(config).map((name) => [
    name,
    scoresOf(tallies.filter((_, index) => specs[index].environment === name)),
  ]);
  return { ...scoresOf(tallies), byEnvironment: Object.fromEntries(parts) };
}
