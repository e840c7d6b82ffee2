import { range } from '../../src/core/math';
import { pairTable, type Pair } from '../../src/envs/alchemy/claims';
import type { AlchemyObservation } from '../../src/envs/alchemy/game';
import { firstOf, type CreateTeacher } from './teacher';

/** It makes every element below the target, lowest first, by its note or else by a pair that it has not tried. */
export const alchemyTeacher: CreateTeacher<AlchemyObservation> = ({ elements, target }, note, rng) => {
  const names = elements.map(({ name }) => name);
  const products = range(elements.length).filter((element) => elements[element].tier > 0);
  const pairsFor = (product: number): Pair[] =>
    pairTable(elements).pairs.filter(({ makesTier }) => makesTier === elements[product].tier);
  const recipes = range(elements.length).map((product) =>
    pairsFor(product).find(({ claims }) =>
      claims.some((option) => option.product === product && note.includes(option.claim)),
    ),
  );
  const tried = new Set<Pair>();
  let pending: Pair | undefined;

  function learn({ last }: AlchemyObservation): void {
    if (!pending || last!.result === 'not held') return;
    tried.add(pending);
    for (const product of products) if (recipes[product] === pending) recipes[product] = undefined;
    if (typeof last!.result === 'number') recipes[last!.result] = pending;
  }

  return {
    reply(now, _, careless) {
      learn(now);
      const isHeld = (element: number): boolean => now.inventory[element] > 0;
      const inputs = recipes[target]
        ? [recipes[target].first, recipes[target].second]
        : range(elements.length);
      const isNeeded = (element: number): boolean =>
        elements[element].tier < elements[target].tier - 1 ||
        (elements[element].tier < elements[target].tier && inputs.includes(element));
      const missing = products.filter((element) => !isHeld(element) && isNeeded(element));
      const lowest = missing.filter((element) => elements[element].tier === elements[missing[0]].tier);
      const hope = lowest.find((element) => recipes[element]) ?? lowest[0] ?? target;
      const possible = pairsFor(hope);
      const untried = possible.filter((pair) => !tried.has(pair) && !recipes.includes(pair));
      pending = careless ? rng.pick(possible) : (recipes[hope] ?? rng.pick(firstOf(untried, possible)));
      return `${names[hope]} ${names[pending.first]} ${names[pending.second]}`;
    },
    note(last, _, isCareless) {
      learn(last);
      const entries = products.map((product) => {
        const pair = isCareless() ? rng.pick([undefined, rng.pick(pairsFor(product))]) : recipes[product];
        return `${names[product]} ${pair ? `${names[pair.first]} ${names[pair.second]}` : '?'}`;
      });
      return entries.join(' ');
    },
  };
};
