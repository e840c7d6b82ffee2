import { range } from '../../core/math';
import type { Rng } from '../../core/rng';

export interface Element {
  name: string;
  tier: number;
}

/** Indices into the elements, with `first` ≤ `second`. */
export interface Recipe {
  first: number;
  second: number;
  product: number;
}

export interface Graph {
  /** By tier, then by name, so that the order gives no distractor away. */
  elements: Element[];
  recipes: Recipe[];
  /** The elements above tier 0 that are not distractors. */
  targets: number[];
}

export const LEVELS = {
  easy: { stepLimit: 8, limited: false, base: [3, 4], shrink: [0.4, 0.6], recipes: 1, distractors: 0 },
  hard: { stepLimit: 15, limited: true, base: [4, 6], shrink: [0.4, 0.8], recipes: 2, distractors: 0.3 },
} as const;
export type Level = keyof typeof LEVELS;

/** Every unordered pair, an item with itself included. */
export function pairsOf<Item>(items: readonly Item[]): [Item, Item][] {
  const pairs: [Item, Item][] = [];
  items.forEach((first, index) => {
    for (let other = index; other < items.length; other++) pairs.push([first, items[other]]);
  });
  return pairs;
}

export function productOf(recipes: readonly Recipe[], one: number, other: number): number | undefined {
  const [first, second] = one < other ? [one, other] : [other, one];
  return recipes.find((recipe) => recipe.first === first && recipe.second === second)?.product;
}

function drawNames(count: number, rng: Rng): string[] {
  const names = new Set<string>();
  while (names.size < count) {
    names.add(String.fromCharCode(...range(rng.integer(3, 5)).map(() => rng.integer(97, 122))));
  }
  return [...names];
}

/** The number of real elements and of distractors in each tier. */
function drawShape(level: Level, rng: Rng): { real: number; distractors: number }[] {
  const { base, shrink, distractors } = LEVELS[level];
  const tierCount = rng.integer(3, 4);
  const factor = rng.uniform(shrink[0], shrink[1]);
  const share = rng.uniform(0, distractors);
  const shape = [{ real: rng.integer(base[0], base[1]), distractors: 0 }];
  while (shape.length < tierCount) {
    const real = Math.max(1, Math.round(factor * shape[shape.length - 1].real));
    const firstPass = Math.round(share * real);
    // The authors round m / 2 half to even. As m is at most 2, that is its floor.
    shape.push({ real, distractors: firstPass + Math.floor(firstPass / 2) });
  }
  return shape;
}

export function generateGraph(level: Level, rng: Rng): Graph {
  const shape = drawShape(level, rng);
  const tiers = shape.flatMap(({ real, distractors }, tier) => range(real + distractors).map(() => tier));
  const elements = drawNames(tiers.length, rng)
    .map((name, index) => ({ name, tier: tiers[index] }))
    .sort((a, b) => a.tier - b.tier || (a.name < b.name ? -1 : 1));

  const graph: Graph = { elements, recipes: [], targets: [] };
  let inputs = range(shape[0].real);
  for (let tier = 1; tier < shape.length; tier++) {
    const members = rng.shuffled(range(tiers.length).filter((element) => tiers[element] === tier));
    const real = members.slice(0, shape[tier].real).sort((a, b) => a - b);
    const secondRecipes = real.filter(() => rng.integer(1, LEVELS[level].recipes) === 2);
    const free = pairsOf(inputs);
    // Pairs can run out, so every real element gets its first recipe before anything else is drawn.
    for (const product of [...real, ...secondRecipes, ...members.slice(real.length)].slice(0, free.length)) {
      // Two draws with replacement give x + y twice as often as x + x.
      const drawn = rng.weighted(free.map(([first, second]) => (first === second ? 1 : 2)));
      const [[first, second]] = free.splice(drawn, 1);
      graph.recipes.push({ first, second, product });
    }
    graph.targets.push(...real);
    inputs = real;
  }
  return graph;
}
