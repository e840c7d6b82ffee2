import type { Dial, Level } from '../dials';

const level = (label: string, base: string): Level => ({
  label,
  experiment: `lm-${base}`,
  changes: { 'policy.base': base },
});

export const T3_DIAL: Dial = {
  preset: 'lm-t3-traps',
  title: 'How readily the base lets go of a wrong belief',
  text: 'Four bases all pick a meter blindly. After a wrong pick their last teacher fixated on that part, a weakness that was put there on purpose, and each turn let go with some chance.',
  measure: 'Reward',
  method: 'T3',
  controls: ['No cuts', 'Random cuts', 'A fixed turn limit'],
  levels: [
    level('At once', 'traps-100'),
    level('20% of turns', 'traps-20'),
    level('5% of turns', 'traps-5'),
    level('Never', 'traps'),
  ],
};
