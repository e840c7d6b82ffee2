import * as z from 'zod';
import { creditOptions } from '../../algorithms/advantages/options';
import { lossOptions } from '../../algorithms/losses/options';
import { rewardOptions } from '../../algorithms/rewards/options';
import { truncationOptions } from '../../algorithms/truncation/options';
import { choiceSetting, integerSetting, numberSetting, switchSetting, titlesOf } from '../../core/settings';
import { ENVIRONMENTS, type EnvironmentName } from '../../envs/registry';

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
    help: 'The same task at every position, with only the note carried.',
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
    help: 'Different tasks or sequences in one batch.',
    min: 1,
    max: 2048,
    initial: 16,
  }),
  rollouts: integerSetting({
    title: 'Rollouts per group',
    help: 'Attempts at the same tasks, which form the baseline.',
    min: 1,
    max: 64,
    initial: 8,
  }),
});

const policy = z.strictObject({
  hidden: integerSetting({
    title: 'Hidden units',
    help: 'The width of the network that scores each candidate.',
    min: 4,
    max: 512,
    initial: 32,
  }),
  imitationSteps: integerSetting({
    title: 'Base policy steps',
    help: 'Imitation steps towards “believe your note” before training starts.',
    min: 0,
    max: 200,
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
    help: 'Gradient steps on each batch. With 1 and no staleness, every ratio is 1.',
    min: 1,
    max: 16,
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
    help: 'Unseen rollouts played before and after training.',
    min: 500,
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
});

/** Makes a section optional: a missing one takes its defaults. */
function section<Shape extends z.ZodObject>(schema: Shape): z.ZodPrefault<Shape> {
  return schema.prefault({} as never);
}

const environmentSections = Object.fromEntries(
  Object.entries(ENVIRONMENTS).map(([name, { options }]) => [name, section(options)]),
) as { [Name in EnvironmentName]: z.ZodPrefault<(typeof ENVIRONMENTS)[Name]['options']> };

export const configSchema = z.strictObject({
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
  environment: choiceSetting({
    title: 'Environment',
    help: 'What the agent plays.',
    choices: titlesOf(ENVIRONMENTS),
    initial: 'lake',
  }),
  mixWith: choiceSetting({
    title: 'Mix with',
    help: 'A second environment, which plays every other group with the same network.',
    choices: { none: 'Nothing', ...titlesOf(ENVIRONMENTS) },
    initial: 'none',
  }),
  sequence: section(sequence),
  batch: section(batch),
  policy: section(policy),
  rewards: section(rewardOptions),
  credit: section(creditOptions),
  loss: section(lossOptions),
  truncation: section(truncationOptions),
  optimiser: section(optimiser),
  evaluation: section(evaluation),
  ...environmentSections,
});

export type Config = z.output<typeof configSchema>;
export type ConfigInput = z.input<typeof configSchema>;

export function environmentsOf({ environment, mixWith }: Config): EnvironmentName[] {
  return mixWith === 'none' ? [environment] : [environment, mixWith];
}
