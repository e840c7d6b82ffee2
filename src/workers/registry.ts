import { OWN, ownEstimator } from '../algorithms/advantages/methods/own';
import { InputError } from '../core/errors';
import { byName } from '../core/settings';
import { ownEnvironment } from '../envs/own';
import { OWN_ENVIRONMENT } from '../envs/own/host';
import type { Policy } from '../policies/contract';
import { BUILT_IN, type Registry } from '../training/registry';
import { allowed } from './allowed';
import { hostOf } from './environments';

/** Most workers never need tfjs, so it loads only when a policy that plays on it does. */
function startingItsBackend(policy: Policy): Policy {
  if (!policy.playsOnBackend) return policy;
  return {
    ...policy,
    async loadPlaying() {
      await (await import('./backend')).someBackend();
      return policy.loadPlaying();
    },
  };
}

const own = ownEstimator(async (code) => {
  if (!allowed.code.includes(code))
    throw new InputError(
      'This uses an estimator that came with a link or a file. Press “Read the code”, and agree to it first.',
    );
  return (await import('./sandbox')).sandboxed(code);
});

/** The parts that every worker is handed. Functions cannot cross from the page, so each worker takes them from here. */
export const registry: Registry = {
  ...BUILT_IN,
  environments: { ...BUILT_IN.environments, [OWN_ENVIRONMENT]: ownEnvironment(hostOf) },
  estimators: { ...BUILT_IN.estimators, [OWN]: own },
  policies: byName(Object.values(BUILT_IN.policies).map(startingItsBackend)),
};
