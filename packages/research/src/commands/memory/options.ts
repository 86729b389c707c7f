import { inMemoryStore } from "../../memory/finding-store";
import type { MemoryOptions } from "../../memory/folder";
import type { OperationContext } from "../context";

/** What notes and findings need to know of an operation. */
export const memoryOptions = (context: OperationContext): MemoryOptions => ({
  root: context.root,
  sharedDatabase: Boolean(context.config.database?.url),
  storeWithoutDisk: () => context.resource("findings", inMemoryStore),
  onEvent: context.onEvent,
});
