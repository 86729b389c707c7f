import { CairnError } from "@x/common";
import type { Closable } from "../commands/context";

/** Things that are made on first use and kept. A failure is not kept, so the next use tries again. */
export function lazily<Value>() {
  const made = new Map<string, Promise<Value>>();
  const get = (key: string, make: () => Value | Promise<Value>): Promise<Value> => {
    const value = made.get(key) ?? Promise.resolve().then(make);
    made.set(key, value);
    value.catch(() => made.get(key) === value && made.delete(key));
    return value;
  };
  return { get, made };
}

/** Everything that a codebase has opened. */
export function openResources() {
  const { get, made } = lazily<Closable>();
  let closed = false;
  return {
    async get<Resource extends Closable>(key: string, open: () => Resource | Promise<Resource>): Promise<Resource> {
      if (closed) throw new CairnError("invalid_input", "This codebase is closed. Open it again.");
      return (await get(key, open)) as Resource;
    },
    /** Closes all of them, even when some fail to, and then throws the first failure. */
    async close(): Promise<void> {
      closed = true;
      const opened = await Promise.allSettled(made.values());
      made.clear();
      const results = await Promise.allSettled(
        opened.map(async (each) => each.status === "fulfilled" && each.value.close()),
      );
      const failure = results.find((result) => result.status === "rejected");
      if (failure) throw failure.reason;
    },
  };
}
