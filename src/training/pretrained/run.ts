/** A pretrained model's run, as far as it is known without a server. The page loads this, so it stays clear of tfjs. */
import { needsOf, usesCritic } from '../../algorithms/advantages/options';
import { InputError } from '../../core/errors';
import type { AdapterOptions } from '../../policies/tinker/options';
import type { Adapter } from '../checkpoint';
import { trainingRefusal, type Problem } from '../config/conflicts';
import { configure, type Changes } from '../config/edit';
import type { Config } from '../config/schema';
import { START } from '../length';
import { BUILT_IN } from '../registry';
import type { Run } from '../run';

export type AdapterRun = Run & { adapter: Adapter };

/** The measure that tells how many rollouts have no part in the reward. */
export const UNSCORED_SHARE = 'unscoredShare';

export function adapterRun(run: Run, model: string, options: AdapterOptions): AdapterRun {
  return { ...run, adapter: { ...START, model, options } };
}

/** An evaluation under other limits could not be set beside the next one, so it goes. */
export function withOptions(run: AdapterRun, options: AdapterOptions): AdapterRun {
  if (JSON.stringify(options) === JSON.stringify(run.adapter.options)) return run;
  return { ...run, before: undefined, after: undefined, adapter: { ...run.adapter, options } };
}

const UNMET_NEEDS = {
  critic: 'has no critic',
  entropies: 'does not report the entropy of its tokens',
  forks: 'is not forked in training',
  truth: 'is not forked in training',
};

/** What a Tinker server cannot do. */
export function serverConflicts(config: Config, registry = BUILT_IN): Problem[] {
  const { credit, loss, optimiser } = config;
  const needs: string[] = needsOf(credit, registry.estimators);
  const [, lack] = Object.entries(UNMET_NEEDS).find(([need]) => needs.includes(need)) ?? [];
  const refusals = {
    'credit.estimator': lack && `cannot be ${credit.estimator}, as a pretrained model ${lack}`,
    'loss.entropy': loss.entropy > 0 && "must be 0, as a server gives the sampled tokens' probabilities only",
    // SkyRL's JAX back end loads the sampler's weights over those in training.
    'optimiser.staleness':
      optimiser.staleness > 0 && 'must be 0, as a server samples from its newest weights',
  };
  return Object.entries(refusals).flatMap(([path, message]) => (message ? [{ path, message }] : []));
}

export function checkServerCanTrain(config: Config, registry = BUILT_IN): void {
  const [problem] = serverConflicts(config, registry);
  const refusal = problem ? `${problem.path} ${problem.message}.` : trainingRefusal(config, registry);
  if (refusal) throw new InputError(refusal);
}

/** What replaces a preset's settings that were chosen for a tiny network. Its method stays. */
export function pretrainedChanges(preset: Config, registry = BUILT_IN): Changes {
  const hasCritic = usesCritic(preset.credit, registry.estimators);
  const bootstraps = preset.truncation.afterCut === 'bootstrap';
  return {
    updates: 8,
    maxTokens: 0,
    'batch.groups': 4,
    'batch.rollouts': 8,
    'optimiser.learningRate': 5e-4,
    'optimiser.staleness': 0,
    'loss.entropy': 0,
    'evaluation.rollouts': 64,
    ...(hasCritic && { 'credit.estimator': 'grpo' }),
    ...(bootstraps && { 'truncation.afterCut': 'forced-answer' }),
  };
}

export function pretrainedConfig(preset: Config, changes: Changes = {}, registry = BUILT_IN): Config {
  return configure(preset, { ...pretrainedChanges(preset, registry), ...changes }, registry);
}
