import { CairnError, memoize } from "@x/common";
import type { Closable } from "../commands/context";

/** Keeps what a codebase has opened, such as its index and its language servers, so that all of it can be closed. */
export function openResources() {
  const opened = new Map<string, Promise<Closable>>();
  const openOnce = memoize(async (_key: string, open: () => Closable | Promise<Closable>) => open(), opened);
  const closing = new AbortController();
  return {
    /** Aborts as soon as closing begins. */
    closing: closing.signal,
    async get<Resource extends Closable>(key: string, open: () => Resource | Promise<Resource>): Promise<Resource> {
      closing.signal.throwIfAborted();
      return (await openOnce(key, open)) as Resource;
    },
    /** Closes all of them, even when some fail to, and then throws the first failure. */
    async close(): Promise<void> {
      closing.abort(new CairnError("invalid_input", "This codebase is closed. Open it again."));
      const resources = await Promise.allSettled(opened.values());
      opened.clear();
      const results = await Promise.allSettled(
        resources.map(async (each) => each.status === "fulfilled" && each.value.close()),
      );
      const failure = results.find((result) => result.status === "rejected");
      if (failure) throw failure.reason;
    },
  };
}
