import type { CairnEvent } from "@x/common";

const bulkFromFiles = 100;
/** V8 complains of flags that it does not know, and these are known to exist up to this version (Node 24). */
const newestKnownV8 = 13;

/**
 * Indexing runs thousands of warm functions and few hot ones, in each thread. With V8's usual inlining, compiling them
 * takes a sixth of a large build and over a third of a small one.
 */
const flags = [
  "--max-inlined-bytecode-size=60",
  "--max-inlined-bytecode-size-cumulative=120",
  "--max-inlined-bytecode-size-absolute=400",
  // For the threads to come: their heaps would otherwise be collected many times on the way to this size.
  "--min-semi-space-size=32",
  "--initial-old-space-size=96",
];

let isTuned = false;

/** Flags hold for the whole process, so the command sets them and no library does. They void cached bytecode, so a short run is left alone. */
export function tuneEngineFor(event: CairnEvent): void {
  if (isTuned || event.type !== "progress" || event.step !== "Indexing" || (event.total ?? 0) < bulkFromFiles) return;
  isTuned = true;
  if (Number.parseInt(process.versions.v8, 10) > newestKnownV8) return;
  process.getBuiltinModule("node:v8").setFlagsFromString(flags.join(" "));
}
