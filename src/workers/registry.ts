import { byName } from '../core/settings';
import type { Policy } from '../policies/contract';
import { BUILT_IN, type Registry } from '../training/registry';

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

/** The parts that every worker is handed. Functions cannot cross from the page, so each worker takes them from here. */
export const registry: Registry = {
  ...BUILT_IN,
  policies: byName(Object.values(BUILT_IN.policies).map(startingItsBackend)),
};
