/** Settings that are allowed, but that nothing in a config reads. */
import { usesCritic } from '../../algorithms/advantages/options';
import type { Registry } from '../registry';
import { environmentsOf, type Config } from './schema';

/** What a command does with a config: it trains a policy or a pretrained model's adapter, scores another player's turns, or evaluates. */
export type Purpose = 'training' | 'adapter' | 'credit' | 'evaluation';

const IDLE: Record<Purpose, { sections: string[]; because: string }> = {
  training: { sections: [], because: '' },
  adapter: { sections: ['policy'], because: 'a pretrained model plays' },
  credit: { sections: ['policy', 'loss', 'optimiser', 'evaluation'], because: 'no weights are trained' },
  evaluation: {
    sections: ['updates', 'maxTokens', 'batch', 'credit', 'loss', 'truncation', 'optimiser'],
    because: 'only training reads it',
  },
};

interface Part {
  options?: object;
  uses?: string[];
}

const settingsOf = ({ options, uses }: Part): string[] | undefined => (options ? Object.keys(options) : uses);

/** Why the setting changes nothing, as a clause, or undefined if it may. */
export function whyUnused(
  path: string,
  config: Config,
  purpose: Purpose,
  registry: Registry,
): string | undefined {
  const [section, key] = path.split('.');
  if (IDLE[purpose].sections.includes(section)) return IDLE[purpose].because;

  const played: string[] = environmentsOf(config);
  if (Object.hasOwn(registry.environments, section) && !played.includes(section))
    return `the environment is ${played.join(' mixed with ')}`;
  if (path === 'optimiser.criticLearningRate' && !usesCritic(config.credit, registry.estimators))
    return `the estimator ${config.credit.estimator} has no critic`;

  const choices: Record<string, [noun: string, chosen: string, parts: Record<string, Part>]> = {
    policy: ['policy', config.policy.kind, registry.policies],
    credit: ['estimator', config.credit.estimator, registry.estimators],
    loss: ['loss', config.loss.objective, registry.losses],
    truncation: ['truncation rule', config.truncation.rule, registry.rules],
  };
  if (!Object.hasOwn(choices, section)) return undefined;
  const [noun, chosen, parts] = choices[section];
  const isOfSome = Object.values(parts).some((part) => settingsOf(part)?.includes(key));
  return isOfSome && settingsOf(parts[chosen])?.includes(key) === false
    ? `the ${noun} is ${chosen}`
    : undefined;
}
