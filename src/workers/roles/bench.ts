/** The Bench's group: the untrained policy's first, with its true credit, for the visitor's estimator to score. */
import type { CreditOptions } from '../../algorithms/advantages/options';
import { creditGroups } from '../../logs/inspect/credit';
import type { Group, GroupCredit } from '../../core/rollout';
import { untrainedNetworks } from '../../training/basePolicy';
import type { Config } from '../../training/config/schema';
import { trainingSpecs } from '../../training/specs';
import { Runner } from '../../rollouts/runner';
import { playShown } from '../../rollouts/batch';
import type { Sample } from '../../training/run';
import { startWorkerBackend } from '../backend';
import { registry } from '../registry';

const started = startWorkerBackend('wasm');

export async function score(group: Group, options: CreditOptions): Promise<GroupCredit> {
  await started;
  return (await creditGroups([group], options, registry.estimators))[0];
}

export async function firstGroup(config: Config): Promise<Required<Sample>> {
  const runner = await Runner.load({ config }, { registry });
  const [spec] = trainingSpecs(config);
  const networks = await untrainedNetworks(runner);
  const group = await playShown(runner, spec, networks, ['truth']);
  return {
    update: 1,
    group,
    credit: await score(group, { ...config.credit, estimator: 'true-credit' }),
    origin: { spec, networks },
  };
}
