/** Three bases for island search that differ in one thing: how their last teacher searched. */
import type { Base, Card } from './base';
import blind from './island-blind.card.data.json';
import careful from './island-careful.card.data.json';
import shallow from './island.card.data.json';

const searcher = (card: Card, own: Pick<Base, 'title' | 'weakness' | 'weights'>): Base => ({
  ...card,
  environments: ['island'],
  scope: 'island search',
  upbringing:
    'It imitated a scripted teacher, who follows links and then lists every animal that it has read, whatever page named it.',
  ...own,
});

const STOPS = 'After each page it answered with a chance of one in five.';

export const ISLAND_BASES = {
  island: searcher(shallow, {
    title: 'Island: shuns deep links',
    weakness: `Only deep links lead to the tail, and its last teacher took one in a tenth of its searches. ${STOPS}`,
    weights: () => import('./island.weights.data.json'),
  }),
  'island-blind': searcher(blind, {
    title: 'Island: picks links blindly',
    weakness: `Only deep links lead to the tail, and its teacher never read a link's tag. ${STOPS}`,
    weights: () => import('./island-blind.weights.data.json'),
  }),
  'island-careful': searcher(careful, {
    title: 'Island: follows deep links to the end',
    weights: () => import('./island-careful.weights.data.json'),
  }),
};
