/** The probes' policy. It sees only which state it is in, so nothing but the credit can teach it. */
import * as z from 'zod';
import { range } from '../../core/math';
import { defineFeatures } from '../../envs/features';
import { definePolicy } from '../contract';
import { TABLE_POLICY, type Table } from './model';

export const tablePolicy = definePolicy({
  name: TABLE_POLICY,
  title: 'Table of logits',
  options: {},
  needsProbe: true,
  stored: z.object({ states: z.int().positive(), actions: z.int().positive() }),
  shapes: ({ states, actions }: Table) => ({ logits: [states, actions] }),
  stateFeatures: ({ states }) =>
    defineFeatures('table', {
      elapsed: 'The share of the step limit used.',
      ...Object.fromEntries(range(states).map((state) => [`state${state}`, 'It is in this state.'])),
    }),
  loadPlaying: async () => (await import('./playing')).playing,
  loadLearning: async () => (await import('./learning')).learning,
});
