/** The items with equal keys together, in order of first appearance. */
export function bucketed<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[][] {
  const buckets = new Map<unknown, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    (buckets.get(key) ?? buckets.set(key, []).get(key)!).push(item);
  }
  return [...buckets.values()];
}

/** The items with the highest merit first. Equal ones keep their order. */
export function bestFirst<Item>(items: Item[], meritOf: (item: Item) => number): Item[] {
  return items
    .map((item) => ({ item, merit: meritOf(item) }))
    .sort((a, b) => b.merit - a.merit)
    .map(({ item }) => item);
}

/** The stretches of neighbours with equal keys. */
export function runsOf<Item>(items: Item[], keyOf: (item: Item) => unknown): Item[][] {
  const runs: Item[][] = [];
  let last: unknown;
  for (const item of items) {
    const key = keyOf(item);
    if (runs.length > 0 && key === last) runs[runs.length - 1].push(item);
    else runs.push([item]);
    last = key;
  }
  return runs;
}
