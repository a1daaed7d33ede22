// Small tools for lists, maps and parsed JSON.

export type Group<Item> = [Item, ...Item[]];

/** Puts each item in the group of every key that it has. */
export function groupByEach<Item, Key>(
  items: Iterable<Item>,
  keysOf: (item: Item) => Iterable<Key>,
): Map<Key, Group<Item>> {
  const groups = new Map<Key, Group<Item>>();
  for (const item of items) for (const key of keysOf(item)) if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  return groups;
}

/** As `Map.groupBy`, which Node 20 lacks. */
export const groupBy = <Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Group<Item>> =>
  groupByEach(items, (item) => [keyOf(item)]);

/** The items that share a key, in the order of each key's first. */
export const groupsOf = <Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Group<Item>[] => [
  ...groupBy(items, keyOf).values(),
];

/** Computes once for each key, and never forgets, so it is for what lives no longer than a call. */
export function cached<Value>(compute: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}

/** The strings anywhere in a JSON value. */
export const stringsIn = (value: unknown): string[] =>
  typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(stringsIn);
