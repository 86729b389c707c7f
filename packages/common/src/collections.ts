/** Runs `task` on every item, at most `limit` at once, and keeps the order. The first failure starts no more. */
export async function mapConcurrently<Item, Result>(
  items: readonly Item[],
  limit: number,
  task: (item: Item, index: number) => Promise<Result>,
): Promise<Result[]> {
  const results = new Array<Result>(items.length);
  const queue = items.entries();
  const failures: unknown[] = [];
  const drain = async () => {
    for (const [index, item] of queue) {
      if (failures.length > 0) return;
      results[index] = await task(item, index);
    }
  };
  const lanes = Array.from({ length: Math.min(limit, items.length) }, () =>
    drain().catch((error: unknown) => failures.push(error)),
  );
  await Promise.all(lanes);
  if (failures.length > 0) throw failures[0];
  return results;
}

export function* inBatches<Item>(items: readonly Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Orders by code unit, so that results are the same in every locale. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/** The same array, or a longer copy of it that has room for `length` items. */
export function withRoom<Items extends Int32Array | Uint16Array | Uint32Array | Uint8Array>(
  items: Items,
  length: number,
): Items {
  if (length <= items.length) return items;
  const longer = new (items.constructor as new (length: number) => Items)(2 * length);
  longer.set(items);
  return longer;
}

/** Gives a function that runs each task after those before it have ended, whether they failed or not. */
export function oneAtATime(): <Result>(task: () => Promise<Result>) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(task, task);
    last = result;
    return result;
  };
}
