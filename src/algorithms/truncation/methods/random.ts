import type { Rule } from '../rule';

export const random: Rule = {
  name: 'random',
  title: 'Random (control)',
  check: (_, { options, rng }) => (rng.chance(options.probability) ? 'a random cut' : undefined),
};
