import type { Setup } from '../rollouts/spec';
import { environmentsOf } from './config/schema';
import { BUILT_IN } from './registry';

/**
 * What a run's evaluation tasks may be called. They are unseen only where a split keeps them out of training. Elsewhere
 * they are drawn as the training tasks are, and a user's own file may hold one task on both sides.
 */
export function evaluationName({ config, dataset }: Setup, registry = BUILT_IN): 'Unseen' | 'Evaluation' {
  const holds = environmentsOf(config).every((name) => registry.environments[name]?.holdsOut);
  return holds && !dataset ? 'Unseen' : 'Evaluation';
}
