/** The parts that a config chooses among. It is a value, so that a script can hand the lab more of them. */
import { ESTIMATORS, type Estimators } from '../algorithms/advantages/options';
import type { Loss } from '../algorithms/losses/loss';
import { LOSSES } from '../algorithms/losses/registry';
import { RULES } from '../algorithms/truncation/registry';
import type { Rule } from '../algorithms/truncation/rule';
import type { Environment } from '../envs/contract';
import { ENVIRONMENTS } from '../envs/registry';
import type { Policy } from '../policies/contract';
import { POLICIES } from '../policies/registry';

export interface Registry {
  environments: Record<string, Environment>;
  policies: Record<string, Policy>;
  estimators: Estimators;
  losses: Record<string, Loss>;
  rules: Record<string, Rule>;
}

export const BUILT_IN: Registry = {
  environments: ENVIRONMENTS,
  policies: POLICIES,
  estimators: ESTIMATORS,
  losses: LOSSES,
  rules: RULES,
};

/** The registry with more parts. None may take another's name, as stored runs and links go by it. */
export function extended(registry: Registry, more: Partial<Registry>): Registry {
  const shelves = Object.entries(registry).map(([shelf, parts]) => {
    const added = more[shelf as keyof Registry] ?? {};
    const taken = Object.keys(added).find((name) => Object.hasOwn(parts, name));
    if (taken) throw new Error(`One of the ${shelf} is already called "${taken}".`);
    return [shelf, { ...parts, ...added }];
  });
  return Object.fromEntries(shelves);
}
