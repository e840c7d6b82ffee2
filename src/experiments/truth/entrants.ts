/** Which estimators a scorecard ranks, and with which settings. */
import { OWN } from '../../algorithms/advantages/methods/own';
import { usesForks, type CreditOptions } from '../../algorithms/advantages/options';
import type { Networks } from '../../rollouts/spec';
import { configure, withUsual } from '../../training/config/edit';
import type { Config } from '../../training/config/schema';
import { BUILT_IN } from '../../training/registry';

/** Whether true credit and the true gradient come from solving the task. */
export function isExact({ policy, truncation }: Config, registry = BUILT_IN): boolean {
  return registry.policies[policy.kind].needsProbe === true && truncation.rule === 'none';
}

export const isOracle = (estimator: string, registry = BUILT_IN): boolean =>
  registry.estimators[estimator].needs.includes('truth');

/**
 * All whose needs these networks meet, but the user's own. Those that fork every turn are slow on anything but a probe,
 * so there they must be asked for.
 */
export function entrantsOf(
  config: Config,
  { critic }: Networks,
  withForks: boolean,
  registry = BUILT_IN,
): string[] {
  const joins = (name: string): boolean =>
    (critic !== undefined || !registry.estimators[name].needs.includes('critic')) &&
    (withForks || isExact(config, registry) || !usesForks(registry.estimators[name]));
  return Object.keys(registry.estimators).filter((name) => name !== OWN && joins(name));
}

/** The run's own settings for its own estimator. Any other gets what it would, had it been chosen in their place. */
export function creditFor({ credit }: Config, estimator: string, registry = BUILT_IN): CreditOptions {
  return estimator === credit.estimator
    ? credit
    : { ...credit, ...registry.estimators[estimator].usual, estimator };
}

/** The config that trains with an entrant. Only a critic can stand in for what a cut removes. */
export function entrantConfig(config: Config, estimator: string, seed: number, registry = BUILT_IN): Config {
  if (estimator === config.credit.estimator) return configure(config, { seed }, registry);
  const afterCut = config.truncation.afterCut === 'bootstrap' ? 'forced-answer' : config.truncation.afterCut;
  return configure(
    config,
    withUsual({ seed, 'credit.estimator': estimator, 'truncation.afterCut': afterCut }, registry),
    registry,
  );
}
