// Search alone, over documents that a host supplies. It uses the same tables, staging and ranking as the index of a
// folder. What it adds is a place to keep them (backend.ts), and the host's metadata (tables.ts).
import { CairnError, checkArgument, checkTask, isList, isRecord, notify, oneAtATime, unknownOptions } from "@x/common";
import { createSearcher } from "../searcher";
import { completeDocuments } from "./documents";
import { checkStrings, queriesOver } from "./queries";
import { publishChange, readDigests, readMetadata } from "./tables";
import type { DocumentIndex, DocumentIndexOptions, DocumentInput, IndexDocumentsOptions } from "./types";

function checkOptions(options: DocumentIndexOptions): void {
  checkArgument(isRecord(options), "The options", 'an object such as { file: "search.db" }', options);
  // A misspelt `file` would give an index that is lost when the process ends.
  const [unknown] = unknownOptions("openDocumentIndex", options, ["file", "embedder", "reranker"]);
  if (unknown) throw new CairnError("invalid_input", unknown.message);
  const { file, embedder, reranker } = options;
  checkArgument(file === undefined || (typeof file === "string" && file !== ""), "file", "a path", file);
  const isEmbedder =
    typeof embedder?.embed === "function" && typeof embedder.id === "string" && isRecord(embedder.limits);
  checkArgument(!embedder || isEmbedder, "embedder", "an object with id, limits and embed", embedder);
  checkArgument(!reranker || typeof reranker.rerank === "function", "reranker", "an object with rerank", reranker);
}

/** Opens the index in a file, or makes an empty one. For an index that follows a folder, use `@x/indexer`. */
export async function openDocumentIndex(options: DocumentIndexOptions = {}): Promise<DocumentIndex> {
  checkOptions(options);
  const { file, embedder, reranker } = options;
  const { fileBackend, memoryBackend } = await import("./backend");
  const backend = file === undefined ? memoryBackend() : fileBackend(file);
  const searcher = createSearcher({ reranker, vectorIndex: "exact" });
  const underWay = new Set<Promise<unknown>>();
  const inTurn = oneAtATime();
  let closing: Promise<void> | undefined;

  async function call<Result>(work: () => Promise<Result>): Promise<Result> {
    if (closing) throw new CairnError("invalid_input", "This search index is closed. Open it again.");
    const result = work();
    underWay.add(result);
    try {
      return await result;
    } catch (error) {
      throw backend.explain(error);
    } finally {
      underWay.delete(result);
    }
  }
  const change = <Result>(work: () => Promise<Result>) => call(() => inTurn(() => work().finally(backend.flush)));

  const index: DocumentIndex = {
    ...queriesOver((use) =>
      call(() =>
        backend.read((database, { generation }) =>
          use({
            view: searcher.at({ database, generation, embedder }),
            metadata: (paths) => readMetadata(database, generation, paths),
          }),
        ),
      ),
    ),

    async add(inputs, task = {}) {
      checkTask(task);
      const { documents, notices } = completeDocuments(inputs);
      for (const notice of notices) notify(task, notice);
      return change(async () => {
        const counts = await backend.write(async (database, head) => {
          const known = await readDigests(
            database,
            head.generation,
            documents.map(({ path }) => path),
          );
          const add = documents.filter(({ path, digest }) => known.get(path) !== digest);
          await publishChange(database, head, { add }, task);
          const added = documents.length - known.size;
          return { added, updated: add.length - added, unchanged: documents.length - add.length };
        }, task.signal);
        if (embedder) {
          const { signal, onEvent } = task;
          const generation = await backend.read(async (_, head) => head.generation);
          await searcher.embedMissing({ database: backend.database, generation, embedder, signal, onEvent });
        }
        return counts;
      });
    },

    async remove(given, task = {}) {
      checkTask(task);
      const paths = isList(given) ? [...given] : given;
      checkStrings("The paths", paths);
      return change(() =>
        backend.write(async (database, head) => {
          const remove = [...(await readDigests(database, head.generation, [...paths])).keys()];
          await publishChange(database, head, { remove }, task);
          return { removed: remove.length };
        }, task.signal),
      );
    },

    close() {
      closing ??= Promise.allSettled(underWay).then(async () => {
        await searcher.close();
        await backend.flush().catch(() => {});
        await backend.database.kysely.destroy();
      });
      return closing;
    },
  };
  await closeOnFailure(
    index,
    call(() => backend.read(async () => {})),
  );
  return index;
}

async function closeOnFailure(index: DocumentIndex, work: Promise<unknown>): Promise<void> {
  try {
    await work;
  } catch (error) {
    await index.close();
    throw error;
  }
}

/** Indexes documents in memory, and embeds them if there is an embedder. */
export async function indexDocuments(
  options: Omit<IndexDocumentsOptions, "documents"> & { documents: readonly DocumentInput[] },
): Promise<DocumentIndex> {
  checkArgument(isRecord(options), "The argument of indexDocuments", "an object such as { documents }", options);
  checkTask(options);
  const { documents, embedder, reranker, signal, onEvent } = options;
  for (const notice of unknownOptions("indexDocuments", options, [
    "documents",
    "embedder",
    "reranker",
    "signal",
    "onEvent",
  ])) {
    notify(options, notice);
  }
  const index = await openDocumentIndex({ embedder, reranker });
  await closeOnFailure(index, index.add(documents, { signal, onEvent }));
  return index;
}
