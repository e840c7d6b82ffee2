import { usesCritic } from '../../algorithms/advantages/options';
import type { Environment } from '../../envs/contract';
import type { Registry } from '../registry';
import { environmentsOf, type Config } from './schema';

/** Why a setting is refused. The message reads on from the setting's name. */
export interface Problem {
  path: string;
  message: string;
}

/** Why a config cannot be trained on. It is no conflict: it can still be played, and a stored run that has it opens. */
export function trainingRefusal({ batch, credit }: Config, registry: Registry): string | undefined {
  const { title, comparesRollouts } = registry.estimators[credit.estimator];
  if (batch.rollouts === 1 && comparesRollouts)
    return `batch.rollouts must be at least 2, as ${title} compares the rollouts of a group.`;
}

/** The combinations that mean nothing, each reported at the setting to change. */
export function conflictsOf(config: Config, registry: Registry): Problem[] {
  const { sequence, evaluation, truncation, credit, rewards, loss } = config;
  const environments = environmentsOf(config).map((name) => registry.environments[name]);
  const readsSignals = registry.rules[truncation.rule].reads === 'signals';
  const lacking = (trait: keyof Environment): string | undefined =>
    environments.find((one) => !one[trait])?.title;
  const problems: Problem[] = [];
  const refuse = (path: string, when: unknown, message: string): void => {
    if (when) problems.push({ path, message });
  };

  refuse('mixWith', config.mixWith === config.environment, 'must differ from the environment');
  const noNotes = lacking('hasNotes');
  refuse(
    'sequence.tasks',
    noNotes && sequence.tasks > 1,
    `must be 1, as ${noNotes} keeps no note between tasks`,
  );
  refuse(
    'evaluation.tasks',
    noNotes && evaluation.tasks > 1,
    `must be 0 or 1, as ${noNotes} keeps no note between tasks`,
  );
  const noEntities = environments.every((one) => !one.hasEntities);
  for (const part of ['discovery', 'novelty', 'toolCost'] as const) {
    refuse(
      `rewards.${part}`,
      noEntities && rewards[part] > 0,
      `must be 0, as ${environments[0].title} has no search`,
    );
  }
  refuse(
    'truncation.rule',
    readsSignals && lacking('stall'),
    `cannot be ${truncation.rule}, as ${lacking('stall')} has no measure of progress`,
  );
  const policy = registry.policies[config.policy.kind];
  refuse(
    'policy.kind',
    policy.needsProbe && lacking('isProbe'),
    `cannot be ${policy.name}, as ${lacking('isProbe')} is not a probe`,
  );
  refuse(
    'mixWith',
    policy.needsProbe && config.mixWith !== 'none',
    'must be none, as a table fits one probe',
  );
  const rollouts = config.batch.groups * config.batch.rollouts;
  refuse(
    'optimiser.minibatches',
    config.optimiser.minibatches > rollouts,
    `must be at most ${rollouts}, the rollouts of a batch`,
  );
  refuse(
    'batch.refills',
    config.batch.refills > 0 && config.batch.rollouts < 2,
    'must be 0, as a group of one is never flat',
  );
  const isBrief = config.textStyle === 'brief';
  const notBrief = lacking('hasBriefText');
  refuse(
    'policy.kind',
    policy.needsBriefText && notBrief,
    `cannot be ${policy.name}, as ${notBrief} has no brief text for it to read`,
  );
  refuse('textStyle', isBrief && notBrief, `must be full, as ${notBrief} has no brief text`);
  refuse(
    'textStyle',
    policy.needsBriefText && !isBrief,
    `must be brief, as the ${policy.title.toLowerCase()} reads no other`,
  );
  refuse(
    'credit.estimator',
    usesCritic(credit, registry.estimators) && !policy.stateFeatures,
    `cannot be ${credit.estimator}, as ${policy.title} has no critic`,
  );
  refuse(
    'truncation.signal',
    readsSignals && truncation.signal !== 'ground-truth' && lacking('hasEstimate'),
    `must be ground-truth, as ${lacking('hasEstimate')} has no numeric estimate that could move`,
  );
  const bootstraps = truncation.rule !== 'none' && truncation.afterCut === 'bootstrap';
  refuse(
    'truncation.afterCut',
    bootstraps && !usesCritic(credit, registry.estimators),
    'cannot be bootstrap without a critic: choose the gae estimator',
  );
  refuse(
    'truncation.afterCut',
    bootstraps && sequence.tasks > 1,
    "cannot be bootstrap in a sequence: the critic's value would count later tasks twice",
  );
  refuse('loss.dualClip', loss.dualClip > 0 && loss.dualClip <= 1, 'must be 0 or above 1');
  return problems;
}
