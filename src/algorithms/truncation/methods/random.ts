import type { Rule } from '../rule';

export const random: Rule = {
  name: 'random',
  title: 'Random (control)',
  uses: ['afterCut', 'probability'],
  check: (_, { options, rng }) => (rng.chance(options.probability) ? 'a random cut' : undefined),
};
