/** Four bases for the lake that differ in one thing: how much of its note their last teacher left blank. */
import type { Base, Card } from './base';
import blanks0 from './blanks-0.card.data.json';
import blanks40 from './blanks-40.card.data.json';
import blanks80 from './blanks-80.card.data.json';
import blanks95 from './blanks-95.card.data.json';

const leavingBlank = (percent: number, card: Card, weights: Base['weights']): Base => ({
  ...card,
  title: percent ? `Lake: leaves ${percent}% of its note blank` : 'Lake: writes its whole note',
  environments: ['lake'],
  scope: 'the lake at both levels',
  upbringing:
    'It imitated a careful scripted teacher, who believes its note and writes down what it saw, so it can use a note.',
  weakness: percent
    ? `For the last 6% of pre-training, the teacher left each claim out of its note with a chance of ${percent}%.`
    : undefined,
  weights,
});

export const BLANKS_BASES = {
  'blanks-0': leavingBlank(0, blanks0, () => import('./blanks-0.weights.data.json')),
  'blanks-40': leavingBlank(40, blanks40, () => import('./blanks-40.weights.data.json')),
  'blanks-80': leavingBlank(80, blanks80, () => import('./blanks-80.weights.data.json')),
  'blanks-95': leavingBlank(95, blanks95, () => import('./blanks-95.weights.data.json')),
};
