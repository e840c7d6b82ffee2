/** A trained policy on tasks it was not trained for, beside the controls that say where a gain comes from. */
import type { Environment } from '../envs/contract';
import { ENVIRONMENTS } from '../envs/registry';
import { uniformNetwork, type Network } from '../policies/features/network';
import { configure, valueAt, withChanges, type Changes } from '../training/config/edit';
import { configSchema, environmentsOf, type Config } from '../training/config/schema';
import { evaluate, type Evaluation } from '../training/evaluate';
import { Arena, type Setup } from '../training/rollouts/arena';
import { localSource } from '../training/rollouts/source';
import type { Run } from '../training/run';

/**
 * The run's config, changed for an evaluation. Naming an environment means that one alone, and
 * drops the run's settings that only training used, as they might not fit it.
 */
export function evaluationConfig(trained: Config, changes: Changes): Config {
  if (!('environment' in changes || 'mixWith' in changes)) return configure(trained, changes);
  const { rewards, truncation } = configSchema.parse({ preset: trained.preset });
  const moved: Config = { ...trained, rewards, truncation, mixWith: 'none' };
  const keepsNotes = environmentsOf(withChanges(moved, changes)).every(
    (name) => (ENVIRONMENTS[name] as Environment | undefined)?.hasNotes,
  );
  return configure(moved, keepsNotes ? changes : { 'sequence.tasks': 1, 'evaluation.tasks': 0, ...changes });
}

/** The environments of a config in which the network knows no feature, so that it plays at random. */
export function unfamiliarEnvironments({ features }: Network, config: Config): string[] {
  return environmentsOf(config)
    .map((name) => ENVIRONMENTS[name])
    .filter(
      (environment) =>
        !environment.features.some(({ names }) => names.some((name) => features.includes(name))),
    )
    .map(({ title }) => title);
}

export const CONTENDERS = {
  random: 'Random play',
  base: 'Base policy',
  trained: 'Trained',
  emptyNote: 'Trained, empty note',
};
export type Contender = keyof typeof CONTENDERS;

export interface Policies {
  base: Network;
  trained: Network;
}

/** Every contender meets the same unseen tasks. */
export async function evaluateContender(
  contender: Contender,
  setup: Setup,
  { base, trained }: Policies,
): Promise<Evaluation> {
  const config =
    contender === 'emptyNote' ? configure(setup.config, { 'sequence.carryNote': false }) : setup.config;
  const policy = { random: uniformNetwork(base), base, trained, emptyNote: trained }[contender];
  return evaluate(policy, config, localSource(await Arena.load({ ...setup, config })));
}

export interface Testbed {
  title: string;
  changes: Changes;
}

function testbed(
  environment: 'lake' | 'alchemy' | 'terminal',
  level: 'Easy' | 'Hard' | '',
  repeatTask = false,
): Testbed {
  const name = { lake: 'Lake', alchemy: 'Alchemy', terminal: 'Terminal' }[environment];
  return {
    title: `${name} ${level}`.trim() + (repeatTask ? ', Ralph loop' : ''),
    changes: {
      environment,
      ...(level && { [`${environment}.level`]: level.toLowerCase() }),
      'sequence.repeatTask': repeatTask,
      'sequence.carryNote': true,
    },
  };
}

/** The evaluations of the CoD paper, whose sequences have 8 tasks. */
export const TESTBED_TASKS = 8;
export const TESTBEDS: Testbed[] = [
  testbed('lake', 'Easy'),
  testbed('lake', 'Hard'),
  testbed('alchemy', 'Easy'),
  testbed('alchemy', 'Hard'),
  testbed('terminal', ''),
  testbed('lake', 'Hard', true),
  testbed('alchemy', 'Hard', true),
  testbed('terminal', '', true),
];

/** The fewest that an evaluation allows, which keeps a whole table quick. */
export const TESTBED_ROLLOUTS = 500;

export function testbedConfig(trained: Config, { changes }: Testbed, tasks = TESTBED_TASKS): Config {
  return evaluationConfig(trained, {
    ...changes,
    'evaluation.tasks': tasks,
    'evaluation.rollouts': TESTBED_ROLLOUTS,
  });
}

export function isTrainedOn(trained: Config, { changes }: Testbed): boolean {
  const { environment, ...settings } = changes;
  return (
    environmentsOf(trained).some((name) => name === environment) &&
    Object.entries(settings).every(([path, value]) => valueAt(trained, path) === value)
  );
}

export interface Weights {
  /** Updates done. */
  update: number;
  network: Network;
}

/** The weights that a run holds, newest first: its checkpoint, those that played its kept samples, and its base. */
export function weightsOf({ checkpoint, samples, config }: Run): Weights[] {
  if (!checkpoint) return [];
  const networks = new Map<number, Network>();
  for (const { update, origin } of samples)
    if (origin) networks.set(Math.max(0, update - 1 - config.optimiser.staleness), origin.networks.policy);
  networks.set(0, checkpoint.base).set(checkpoint.update, checkpoint.policy.network);
  return [...networks].map(([update, network]) => ({ update, network })).sort((a, b) => b.update - a.update);
}
