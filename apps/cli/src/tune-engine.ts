import type { CairnEvent } from "@x/common";

const bulkFromFiles = 100;
/** V8 complains of flags that it does not know, and these are known to exist up to this version (Node 24). */
const newestKnownV8 = 13;

/**
 * Indexing runs thousands of warm functions and few hot ones, in each thread. V8's usual inlining spends more on
 * compiling them than it saves. With these flags, indexing Flask takes 8.0 s of CPU instead of 9.2 s.
 */
const flags = [
  "--max-inlined-bytecode-size=60",
  "--max-inlined-bytecode-size-cumulative=120",
  "--max-inlined-bytecode-size-absolute=400",
  // Worker threads start with heaps of this size. Otherwise they would collect garbage many times on the way to it.
  "--min-semi-space-size=32",
  "--initial-old-space-size=96",
];

/** These were measured on Node 20 alone, and later versions do not know the first. */
const flagsOfNode20 = [
  // Its one optimising compiler is slow, so a function must run six times as long as usual before it is optimised.
  "--interrupt-budget=400000",
  // Little outlives its file, so no object needs to start among the long-lived ones.
  "--no-allocation-site-pretenuring",
];

let isTuned = false;

/**
 * Sets the flags when a large update begins. They hold for the whole process, so the command sets them and no library
 * does. They also invalidate cached bytecode, so a short run is left alone.
 */
export function tuneEngineFor(event: CairnEvent): void {
  if (isTuned || event.type !== "progress" || event.code !== "indexing" || (event.total ?? 0) < bulkFromFiles) return;
  isTuned = true;
  if (Number.parseInt(process.versions.v8, 10) > newestKnownV8) return;
  const all = process.versions.v8.startsWith("11.3.") ? [...flags, ...flagsOfNode20] : flags;
  process.getBuiltinModule("node:v8").setFlagsFromString(all.join(" "));
}
