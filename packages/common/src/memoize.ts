/** Where results are kept. A `Map` keeps them for good, and a `WeakMap` for as long as their key lives. */
interface Cache<Key, Value> {
  get(key: Key): Value | undefined;
  has(key: Key): boolean;
  set(key: Key, value: Value): unknown;
  delete(key: Key): unknown;
}

/**
 * Computes the result for each first argument once; further arguments matter only to the call that computes it.
 * A promise that rejects is forgotten, so the next call tries again. With no arguments, it makes one value lazily.
 */
export function memoize<Arguments extends unknown[], Value>(
  compute: (...args: Arguments) => Value,
  cache: Cache<Arguments[0], Value> = new Map(),
): (...args: Arguments) => Value {
  return (...args) => {
    const key = args[0];
    const known = cache.get(key);
    if (known !== undefined || cache.has(key)) return known as Value;
    const value = compute(...args);
    cache.set(key, value);
    if (value instanceof Promise) value.catch(() => cache.get(key) === value && cache.delete(key));
    return value;
  };
}

/** A cache that starts again when it is full. That costs less than tracking use, and keys that matter soon return. */
export class BoundedCache<Key, Value> extends Map<Key, Value> {
  constructor(private readonly capacity: number) {
    super();
  }

  override set(key: Key, value: Value): this {
    if (this.size >= this.capacity) this.clear();
    return super.set(key, value);
  }
}
