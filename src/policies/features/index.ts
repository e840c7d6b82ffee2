/** The small policy: one network that scores each candidate from features that an environment's agent works out. */
import * as z from 'zod';
import { integerSetting } from '../../core/settings';
import { hasAgent } from '../../envs/agent';
import { definePolicy } from '../contract';
import { STATE_FEATURES } from './state';
import { FEATURE_POLICY, type Network } from './network';

export const featurePolicy = definePolicy({
  name: FEATURE_POLICY,
  title: 'Small policy',
  options: {
    hidden: integerSetting({
      title: 'Hidden units',
      help: 'The width of the network that scores each candidate.',
      min: 4,
      max: 512,
      initial: 32,
    }),
    imitationSteps: integerSetting({
      title: 'Base policy steps',
      help: 'Before training, the policy is taught to follow its note for this many steps.',
      min: 0,
      max: 200,
      initial: 0,
    }),
  },
  stored: z.object({ features: z.array(z.string()), hidden: z.int().nonnegative() }),
  shapes: ({ features, hidden }: Network) => ({ input: [features.length, hidden], output: [hidden] }),
  stateFeatures: () => STATE_FEATURES,
  refusal({ environments }) {
    const title = environments.find(({ world }) => !hasAgent(world))?.environment.title;
    return (
      title && `${title} has no feature agent, so the small policy cannot play it. Choose another player.`
    );
  },
  loadPlaying: async () => (await import('./playing')).playing,
  loadLearning: async () => (await import('./learning')).learning,
});
