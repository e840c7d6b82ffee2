import { OWN } from '../../algorithms/advantages/methods/own';
import { usesForks } from '../../algorithms/advantages/options';
import { refusalOf } from '../../core/errors';
import { creditGroups } from '../../logs/inspect/credit';
import { refuseUnmetNeeds } from '../../logs/inspect/needs';
import { BUILT_IN } from '../../training/registry';
import type { Run } from '../../training/run';
import type { Advantages } from './agreement';
import { creditFor } from './entrants';

/** By default, of each built-in estimator whose needs a recorded run meets. */
export async function advantagesOn(
  { config, samples }: Pick<Run, 'config' | 'samples'>,
  named?: string[],
  registry = BUILT_IN,
): Promise<Advantages> {
  const groups = samples.map(({ group }) => group);
  const canScore = (name: string): boolean =>
    name !== OWN &&
    !usesForks(registry.estimators[name]) &&
    !refusalOf(() => groups.forEach((group) => refuseUnmetNeeds(group, registry.estimators[name])));
  const advantages: Advantages = {};
  for (const name of named ?? Object.keys(registry.estimators).filter(canScore))
    advantages[name] = await creditGroups(
      groups,
      creditFor(config, name, registry),
      registry.estimators,
      false,
    );
  return advantages;
}
