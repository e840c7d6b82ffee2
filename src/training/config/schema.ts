import * as z from 'zod';
import { creditSection, type CreditOptions } from '../../algorithms/advantages/options';
import { lossSection, type LossOptions } from '../../algorithms/losses/options';
import { rewardOptions } from '../../algorithms/rewards/options';
import { truncationSection, type TruncationOptions } from '../../algorithms/truncation/options';
import {
  choiceSetting,
  integerSetting,
  numberSetting,
  sectionOf,
  switchSetting,
  titlesOf,
  type Section,
} from '../../core/settings';
import { OWN_ENVIRONMENT } from '../../envs/own/host';
import type { ENVIRONMENTS, EnvironmentName } from '../../envs/registry';
import { FEATURE_POLICY } from '../../policies/features/network';
import type { PolicyOptions } from '../../policies/registry';
import { BUILT_IN, type Registry } from '../registry';

const sequence = z.strictObject({
  tasks: integerSetting({
    title: 'Tasks in a sequence',
    help: 'The agent rewrites its note between tasks.',
    min: 1,
    max: 16,
    initial: 1,
  }),
  repeatTask: switchSetting({
    title: 'Ralph loop',
    help: 'The same task again and again, with only the note carried.',
    initial: false,
  }),
  carryNote: switchSetting({
    title: 'Carry the note',
    help: 'Off is the control: every task starts with an empty note.',
    initial: true,
  }),
});

const batch = z.strictObject({
  groups: integerSetting({
    title: 'Groups per update',
    help: 'How many different tasks or sequences a batch holds.',
    min: 1,
    max: 2048,
    initial: 16,
  }),
  rollouts: integerSetting({
    title: 'Rollouts per group',
    help: 'How many times each task is played. A rollout is compared with the others of its group.',
    min: 1,
    max: 64,
    initial: 8,
  }),
  refills: integerSetting({
    title: 'Dynamic sampling',
    help: 'Drop flat groups and play another round of groups, up to this many times, until the batch is full. Dropped rollouts count as spent.',
    min: 0,
    max: 32,
    initial: 0,
  }),
});

const optimiser = z.strictObject({
  learningRate: numberSetting({
    title: 'Learning rate',
    help: "Adam's step size.",
    min: 0,
    max: 10,
    initial: 0.01,
  }),
  steps: integerSetting({
    title: 'Sample reuse',
    help: 'Passes over each batch. With one pass, one minibatch and no staleness, every ratio is 1.',
    min: 1,
    max: 16,
    initial: 1,
  }),
  minibatches: integerSetting({
    title: 'Minibatches',
    help: 'Each pass over a batch takes this many steps, each on its own share of the rollouts.',
    min: 1,
    max: 64,
    initial: 1,
  }),
  staleness: integerSetting({
    title: 'Weight staleness',
    help: 'Rollouts are played with the weights of this many updates ago.',
    min: 0,
    max: 32,
    initial: 0,
  }),
  maxGradientNorm: numberSetting({
    title: 'Gradient clip',
    help: 'A longer gradient is scaled down to this length.',
    min: 0.001,
    max: 1000,
    initial: 1,
  }),
  criticLearningRate: numberSetting({
    title: 'Critic learning rate',
    help: "Adam's step size for GAE's value network.",
    min: 0,
    max: 10,
    initial: 0.02,
  }),
});

const evaluation = z.strictObject({
  rollouts: integerSetting({
    title: 'Evaluation rollouts',
    help: 'Rollouts played before and after training.',
    min: 1,
    max: 20_000,
    initial: 1000,
  }),
  tasks: integerSetting({
    title: 'Tasks in evaluation',
    help: 'The length of an evaluation sequence. 0 uses that of training.',
    min: 0,
    max: 16,
    initial: 0,
  }),
  temperature: numberSetting({
    title: 'Evaluation temperature',
    help: 'Below 1, the policy takes its likeliest choices more often, and at 0 always. Training samples at 1.',
    min: 0,
    max: 2,
    initial: 1,
  }),
});

const general = z.strictObject({
  /** The preset it began as. Only a label: every setting is spelled out. */
  preset: z.string().max(100),
  seed: integerSetting({
    title: 'Seed',
    help: 'The same seed gives the same run.',
    min: 0,
    max: 2 ** 31 - 1,
    initial: 1,
  }),
  updates: integerSetting({
    title: 'Updates',
    help: 'Training stops after this many batches.',
    min: 0,
    max: 1_000_000,
    initial: 80,
  }),
  maxTokens: integerSetting({
    title: 'Token budget',
    help: 'Training also stops after the update in which it has generated this many tokens. 0 is no limit.',
    min: 0,
    max: 2_000_000_000,
    initial: 0,
  }),
  textStyle: choiceSetting({
    title: 'Text style',
    help: 'Brief text describes lake, alchemy, numbers and circuits in a few words. The tiny language model needs it.',
    choices: { full: 'Full', brief: 'Brief' },
    initial: 'full',
  }),
});

type EnvironmentSections = { [Name in EnvironmentName]: z.output<(typeof ENVIRONMENTS)[Name]['options']> };

/** The type knows the built-in parts' settings. A config holds those of any other registered part too. */
export interface Config extends z.output<typeof general>, EnvironmentSections {
  environment: EnvironmentName;
  mixWith: EnvironmentName | 'none';
  sequence: z.output<typeof sequence>;
  batch: z.output<typeof batch>;
  policy: PolicyOptions;
  rewards: z.output<typeof rewardOptions>;
  credit: CreditOptions;
  loss: LossOptions;
  truncation: TruncationOptions;
  optimiser: z.output<typeof optimiser>;
  evaluation: z.output<typeof evaluation>;
}

/** A config in which anything may be left to its default. */
export type ConfigInput = { [Key in keyof Config]?: Partial<Config[Key]> };

function buildSchema({ environments, policies, estimators, losses, rules }: Registry): Section<Config> {
  const kind = choiceSetting({
    title: 'Policy',
    help: 'What is trained.',
    choices: titlesOf(policies),
    initial: FEATURE_POLICY,
  });
  const sections: Record<string, z.ZodType> = {
    sequence,
    batch,
    policy: sectionOf({ kind }, policies),
    rewards: rewardOptions,
    credit: creditSection(estimators),
    loss: lossSection(losses),
    truncation: truncationSection(rules),
    optimiser,
    evaluation,
  };
  // The user's own has no settings: the run's dataset describes it.
  for (const [name, { options }] of Object.entries(environments))
    if (name !== OWN_ENVIRONMENT) sections[name] = options;
  return sectionOf({
    ...general.shape,
    environment: choiceSetting({
      title: 'Environment',
      help: 'What the agent plays.',
      choices: titlesOf(environments),
      initial: 'lake',
    }),
    mixWith: choiceSetting({
      title: 'Mix with',
      help: 'A second environment, which plays every other group with the same network.',
      choices: { none: 'Nothing', ...titlesOf(environments) },
      initial: 'none',
    }),
    // A section that is missing takes its defaults.
    ...Object.fromEntries(Object.entries(sections).map(([name, section]) => [name, section.prefault({})])),
  });
}

const schemas = new WeakMap<Registry, Section<Config>>();

export function configSchemaOf(registry: Registry): Section<Config> {
  if (!schemas.has(registry)) schemas.set(registry, buildSchema(registry));
  return schemas.get(registry)!;
}

export function defaultConfig(settings: ConfigInput, registry = BUILT_IN): Config {
  return configSchemaOf(registry).parse({ preset: '', ...settings });
}

export function environmentsOf({ environment, mixWith }: Config): EnvironmentName[] {
  return mixWith === 'none' ? [environment] : [environment, mixWith];
}

export function playsOwn(config: Config): boolean {
  return environmentsOf(config).includes(OWN_ENVIRONMENT);
}
