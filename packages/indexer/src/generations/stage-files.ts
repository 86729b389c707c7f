import { mapConcurrently, type TaskOptions, unlessAborted } from "@x/common";
import type { Stage } from "@x/storage/generations";
import type { PreparedFile, PrepareJob, Preparer } from "../prepare/preparer";
import type { Reading } from "../prepare/read-source";

const batchLimits = { files: 96, bytes: 600_000 };

function* inBatchesBySize(readings: Iterable<Reading>): Generator<Reading[]> {
  let batch: Reading[] = [];
  let bytes = 0;
  for (const reading of readings) {
    batch.push(reading);
    bytes += reading.bytes?.length ?? 0;
    if (batch.length < batchLimits.files && bytes < batchLimits.bytes) continue;
    yield batch;
    batch = [];
    bytes = 0;
  }
  if (batch.length > 0) yield batch;
}

async function prepareBatch(batch: Reading[], preparer: Preparer, settings: Omit<PrepareJob, "sources">) {
  const sources = batch.flatMap(({ path, bytes }) => (bytes ? [{ path, bytes }] : []));
  const prepared = sources.length > 0 ? await preparer.prepare({ sources, ...settings }) : [];
  let next = 0;
  return batch.map((reading) => {
    const file = reading.skip === undefined ? prepared[next++] : { skip: reading.skip };
    if (!file) throw new Error(`Preparing ${reading.path} gave no result.`);
    return { reading, file };
  });
}

/**
 * Reads, prepares and writes files as one pipeline. Files are read only as fast as they are written, so memory holds
 * a few batches however large the repository is.
 */
export async function stageFiles(options: {
  readings: Iterable<Reading>;
  preparer: Preparer;
  stage: Stage<{ reading: Reading; file: PreparedFile }>;
  chunking: PrepareJob["chunking"];
  frameworks?: PrepareJob["frameworks"];
  signal: TaskOptions["signal"];
  onStaged(files: number): void;
}): Promise<void> {
  const { preparer, stage, chunking, frameworks, signal, onStaged } = options;
  const batches = inBatchesBySize(options.readings);
  let writing = Promise.resolve();
  // A lane that fails closes the shared generator, which ends the others.
  await mapConcurrently(Array.from({ length: preparer.concurrency }), preparer.concurrency, async () => {
    for (const batch of batches) {
      signal?.throwIfAborted();
      const files = await unlessAborted(prepareBatch(batch, preparer, { chunking, frameworks }), signal);
      writing = writing.then(() => stage.add(files));
      await writing;
      onStaged(files.length);
    }
  });
}
