/** Helpers for reading manifests, whose values may have any shape. */
export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The strings in a manifest's value, which may be one string or a list. Anything else is ignored. */
export const stringsIn = (value: unknown): string[] =>
  (Array.isArray(value) ? value : [value]).filter((item) => typeof item === "string");

/** The first thing that `find` finds, trying the items in order. */
export function firstOf<Item, Found>(
  items: Iterable<Item>,
  find: (item: Item) => Found | undefined,
): Found | undefined {
  for (const item of items) {
    const found = find(item);
    if (found) return found;
  }
  return undefined;
}

/** The value under a chain of keys in a parsed manifest, or undefined when a table on the way is missing. */
export const valueAt = (manifest: unknown, ...keys: string[]): unknown =>
  keys.reduce((value, key) => (isRecord(value) ? value[key] : undefined), manifest);
