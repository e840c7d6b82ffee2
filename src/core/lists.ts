/** The items with equal keys together, in order of first appearance. */
export function bucketed<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[][] {
  const buckets = new Map<unknown, Item[]>();
  for (const item of items) cached(buckets, keyOf(item), () => []).push(item);
  return [...buckets.values()];
}

/** As `flatMap`, which takes ten times as long for each item that it gives. */
export function flatMapped<Item, Part>(
  items: readonly Item[],
  partsOf: (item: Item) => readonly Part[],
): Part[] {
  const all: Part[] = [];
  for (const item of items) for (const part of partsOf(item)) all.push(part);
  return all;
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

export function mapValues<Key extends string, From, To>(
  record: Record<Key, From>,
  change: (value: From, key: Key) => To,
): Record<Key, To> {
  const entries = Object.entries<From>(record).map(([key, value]) => [key, change(value, key as Key)]);
  return Object.fromEntries(entries);
}

/** What the map holds under the key. It is made on first use. */
export function cached<Key, Value>(
  map: { get(key: Key): Value | undefined; set(key: Key, value: Value): unknown },
  key: Key,
  make: () => NoInfer<Value>,
): Value {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}

/** How often each item occurs, in order of first appearance. */
export function counted<Item>(items: Item[]): Map<Item, number> {
  const counts = new Map<Item, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** Every combination, with the last axis changing fastest: `gridOf({ rate: [1, 2], chance: [0.1, 0.2] })`. */
export function gridOf<Value>(axes: Record<string, Value[]>): Record<string, Value>[] {
  return Object.entries(axes).reduce<Record<string, Value>[]>(
    (grid, [path, values]) => grid.flatMap((point) => values.map((value) => ({ ...point, [path]: value }))),
    [{}],
  );
}
