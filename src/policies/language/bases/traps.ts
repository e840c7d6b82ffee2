import type { Base, Card } from './base';
import traps100 from './traps-100.card.data.json';
import traps20 from './traps-20.card.data.json';
import traps5 from './traps-5.card.data.json';
import traps from './traps.card.data.json';

/** `letsGo` is the percentage of turns on which its teacher leaves a trap. */
function trapBase(card: Card, letsGo: number, weights: Base['weights']): Base {
  const habit =
    letsGo === 0 ? 'never lets go' : letsGo === 100 ? 'lets go at once' : `lets go on ${letsGo}% of turns`;
  return {
    ...card,
    title: `Traps: ${habit}`,
    environments: ['faults'],
    scope: 'fault finding in a row of up to 24 parts',
    upbringing:
      'It imitated a scripted teacher who tests a wire with the right meter, and any other part with a meter picked blindly. Which meter fits which part is left for RL to teach.',
    weakness:
      letsGo === 100
        ? 'It picks meters blindly, but falls into no trap: after a wrong one it picks again at once.'
        : `After a wrong meter it takes that part for the broken one, says so at length and fiddles with it, and it ${habit}.`,
    weights,
  };
}

export const TRAP_BASES = {
  traps: trapBase(traps, 0, () => import('./traps.weights.data.json')),
  'traps-5': trapBase(traps5, 5, () => import('./traps-5.weights.data.json')),
  'traps-20': trapBase(traps20, 20, () => import('./traps-20.weights.data.json')),
  'traps-100': trapBase(traps100, 100, () => import('./traps-100.weights.data.json')),
};
