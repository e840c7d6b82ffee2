import * as z from 'zod';
import { choiceSetting, numberSetting, sectionOf, titlesOf, type Section } from '../../core/settings';

const shared = z.strictObject({
  clipLow: numberSetting({
    title: 'Clip below',
    help: 'A bad action stops losing probability at a ratio of 1 minus this.',
    max: 1,
    initial: 0.2,
  }),
  clipHigh: numberSetting({
    title: 'Clip above',
    help: 'A good action stops gaining probability at a ratio of 1 plus this.',
    max: 10,
    initial: 0.2,
  }),
  sequenceClipLow: numberSetting({
    title: 'GSPO clip below',
    help: 'A bad rollout stops losing probability at a sequence ratio of 1 minus this.',
    max: 1,
    initial: 0.0003,
  }),
  sequenceClipHigh: numberSetting({
    title: 'GSPO clip above',
    help: 'A good rollout stops gaining probability at a sequence ratio of 1 plus this.',
    max: 10,
    initial: 0.0004,
  }),
  dualClip: numberSetting({
    title: 'Dual clip',
    help: 'A bad action with a ratio above this gives no gradient. 0 turns it off; verl uses 3.',
    max: 100,
    initial: 0,
  }),
  gateGood: numberSetting({
    title: 'SAPO τ for good actions',
    help: 'How sharply the gradient of a good action fades as its ratio leaves 1.',
    min: 0.01,
    max: 100,
    initial: 1,
  }),
  gateBad: numberSetting({
    title: 'SAPO τ for bad actions',
    help: 'How sharply the gradient of a bad action fades as its ratio leaves 1.',
    min: 0.01,
    max: 100,
    initial: 1.05,
  }),
  aggregation: choiceSetting({
    title: 'Aggregation',
    help: 'What the loss averages over. GSPO, SAPO and GMPO always average within each rollout first.',
    choices: {
      'token-mean': 'All tokens alike',
      'sequence-mean': 'All rollouts alike',
      constant: 'Sum over a fixed length (Dr. GRPO)',
    },
    initial: 'token-mean',
  }),
  kl: numberSetting({
    title: 'KL to the base policy',
    help: 'Penalty for drifting from where training began.',
    max: 10,
    initial: 0,
  }),
  entropy: numberSetting({
    title: 'Entropy bonus',
    help: 'Reward for keeping choices open.',
    max: 1,
    initial: 0,
  }),
});
export type LossOptions = { objective: string } & z.output<typeof shared>;

/** The config's `loss` section. */
export function lossSection(registry: Record<string, { title: string }>): Section<LossOptions> {
  const objective = choiceSetting({
    title: 'Loss',
    help: 'How the update is limited once the policy differs from the one that played the batch.',
    choices: titlesOf(registry),
    initial: 'clipped',
  });
  return sectionOf({ objective, ...shared.shape });
}
