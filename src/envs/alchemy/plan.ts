import type { Pair } from './claims';
import type { AlchemyObservation } from './game';

/** What the target needs, if the recipes believed are right. Both are indexed by element. */
export interface Plan {
  /** Making it would help. */
  wanted: boolean[];
  /** The copies held that the plan has no use for. */
  spare: number[];
}

/** Works back from the target. `recipes` holds the pair believed to make each element, if there is one. */
export function planFor(observation: AlchemyObservation, recipes: (Pair | undefined)[]): Plan {
  const { elements, target, inventory, limited } = observation;
  const wanted = elements.map(() => false);
  const spare = [...inventory];
  const searched = new Set<number>();

  function obtain(element: number): void {
    if (spare[element] > 0) {
      if (limited) spare[element]--;
      return;
    }
    wanted[element] = true;
    const recipe = recipes[element];
    const below = elements[element].tier - 1;
    if (recipe) {
      obtain(recipe.first);
      obtain(recipe.second);
    } else if (!searched.has(below)) {
      // With no recipe to follow, any element of the tier below may be an input, even twice.
      searched.add(below);
      elements.forEach(({ tier }, input) => {
        if (tier !== below || tier === 0) return;
        obtain(input);
        if (limited) obtain(input);
      });
    }
  }

  obtain(target);
  return { wanted, spare };
}
