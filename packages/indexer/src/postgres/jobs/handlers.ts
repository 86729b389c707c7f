import { availableParallelism } from "node:os";
import { serialize } from "node:v8";
import type { Embedder } from "@x/search";
import { fingerprintOf } from "../../generations/stores";
import type { PreparedFile, PrepareJob, Preparer } from "../../prepare/preparer";
import { shortHash } from "../repository";
import type { JobHandler } from "./serve";

/** Begins the name of a worker's connections, which goes on to list its queues. */
export const workerLabel = "cairn-worker";

/** Payloads are in V8's wire format, whose version is in its header. The 1 is the version of the jobs themselves. */
const queueFor = (kind: string, identity: string) =>
  `${kind}-${shortHash(`1 ${serialize(null).toString("hex")} ${identity}`)}`;

export const parsingQueue = () => queueFor("parse", fingerprintOf({}, 0));
export const embeddingQueue = ({ id }: Embedder) => queueFor("embed", id);

export const parsing = (threads: Preparer): JobHandler<PrepareJob, PreparedFile[]> => ({
  queue: parsingQueue(),
  concurrency: Math.min(availableParallelism() + 1, threads.concurrency, 8),
  // A job never names a file for this machine to load.
  run: ({ sources, chunking }) => threads.prepare({ sources, chunking: { ...chunking, grammars: [] } }),
});

export const embedding = (embedder: Embedder): JobHandler<readonly string[], Float32Array[]> => ({
  queue: embeddingQueue(embedder),
  concurrency: Math.min(embedder.limits.concurrency, 8),
  run: (texts) => embedder.embed(texts, { kind: "document" }),
});
