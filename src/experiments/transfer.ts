/** A trained policy on tasks it was not trained for, beside the controls that say where a gain comes from. */
import { refusalOf } from '../core/errors';
import type { Model } from '../policies/contract';
import { configure, valueAt, withChanges, type Changes } from '../training/config/edit';
import { BUILT_IN } from '../training/registry';
import type { Network } from '../policies/features/network';
import { defaultConfig, environmentsOf, type Config } from '../training/config/schema';
import { evaluate, randomModel, type Evaluation } from '../training/evaluate';
import { Runner } from '../rollouts/runner';
import type { Setup } from '../rollouts/spec';
import { localSource } from '../training/source';
import type { Run } from '../training/run';

/**
 * The run's config, changed for an evaluation. Naming an environment means that one alone, and
 * drops the run's settings that only training used, as they might not fit it.
 */
export function evaluationConfig(trained: Config, changes: Changes, registry = BUILT_IN): Config {
  if (!('environment' in changes || 'mixWith' in changes)) return configure(trained, changes, registry);
  const { rewards, truncation } = defaultConfig({}, registry);
  const textStyle = registry.policies[trained.policy.kind].needsBriefText ? 'brief' : 'full';
  const moved: Config = { ...trained, rewards, truncation, textStyle, mixWith: 'none' };
  const keepsNotes = environmentsOf(withChanges(moved, changes, registry)).every(
    (name) => registry.environments[name]?.hasNotes,
  );
  return configure(
    moved,
    keepsNotes ? changes : { 'sequence.tasks': 1, 'evaluation.tasks': 0, ...changes },
    registry,
  );
}

/** The environments of a config in which the network knows no feature, so that it plays at random. */
export function unfamiliarEnvironments(model: Model, config: Config, registry = BUILT_IN): string[] {
  const { features } = model as Partial<Network>;
  if (!features) return [];
  return environmentsOf(config)
    .map((name) => registry.environments[name])
    .filter(
      (environment) =>
        environment.features &&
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
  base: Model;
  trained: Model;
}

/** Every contender meets the same tasks. */
export async function evaluateContender(
  contender: Contender,
  setup: Setup,
  { base, trained }: Policies,
  registry = BUILT_IN,
): Promise<Evaluation> {
  const config =
    contender === 'emptyNote'
      ? configure(setup.config, { 'sequence.carryNote': false }, registry)
      : setup.config;
  const runner = await Runner.load({ ...setup, config }, { registry });
  const policy = { random: randomModel(base, runner), base, trained, emptyNote: trained }[contender];
  return evaluate(policy, config, localSource(runner));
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

/** Those that the run's policy can play. A language model has words for only some. */
export async function playableTestbeds(trained: Config): Promise<Testbed[]> {
  if (!BUILT_IN.policies[trained.policy.kind].needsBriefText) return TESTBEDS;
  const playable: Testbed[] = [];
  for (const testbed of TESTBEDS) {
    if (refusalOf(() => testbedConfig(trained, testbed))) continue;
    if (!(await Runner.load({ config: testbedConfig(trained, testbed) })).refusal()) playable.push(testbed);
  }
  return playable;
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
  network: Model;
}

/** The weights that a run holds, newest first: its checkpoint, those that played its kept samples, and its base. */
export function weightsOf({ checkpoint, samples, config }: Run): Weights[] {
  if (!checkpoint) return [];
  const networks = new Map<number, Model>();
  for (const { update, origin } of samples)
    if (origin) networks.set(Math.max(0, update - 1 - config.optimiser.staleness), origin.networks.policy);
  networks.set(0, checkpoint.base).set(checkpoint.update, checkpoint.policy.network);
  return [...networks].map(([update, network]) => ({ update, network })).sort((a, b) => b.update - a.update);
}
