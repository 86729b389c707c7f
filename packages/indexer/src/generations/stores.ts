import { hash } from "node:crypto";
import type { ChunkOptions } from "@x/chunker";
import { chunkerFingerprint } from "@x/chunker/internal";
import { rolesVersion } from "@x/files/roles";
import type { Framework } from "@x/graph";
import { type GraphStageOptions, graphStore } from "@x/graph/internal";
import { searchStore } from "@x/search/internal";
import type { Stage } from "@x/storage/generations";
import type { Database } from "@x/storage/sql";
import type { PreparedFile } from "../prepare/preparer";
import type { Reading } from "../prepare/read-source";
import { fileStore } from "./file-table";
import { createStateTable } from "./head";

const stores = [fileStore, searchStore, graphStore];
/** For each store of content, the tables whose rows are counted. The first has one row for each indexed file. */
export const contentTables = [searchStore, graphStore].map((store) => store.countedTables ?? []);
/** A file's role is stored with it, and decides whether it enters the graph. */
const versions = [...stores.map((store) => store.fingerprint), `roles ${rolesVersion}`];

/** Covers all that decides the stored rows besides the files. When it changes, every file is indexed again. */
export const fingerprintOf = (
  chunking: ChunkOptions,
  maxFileBytes: number,
  frameworks: readonly Framework[] = [],
): string =>
  [
    chunkerFingerprint(chunking),
    ...versions,
    maxFileBytes,
    ...frameworks.map((one) => hash("sha256", JSON.stringify(one))),
  ].join("; ");

/** Whether this version's stores wrote a generation, whatever its chunking options were. */
export const isFromThisVersion = (fingerprint: string): boolean =>
  versions.every((version) => fingerprint.includes(`; ${version}; `));

export async function createTables(database: Database): Promise<void> {
  await createStateTable(database);
  for (const store of stores) await store.createTables(database);
}

/** Drops whatever a killed or failed writer staged. */
export async function rollBack(database: Database, published: number): Promise<void> {
  for (const store of stores) await store.rollBack(database, published);
}

export async function collect(database: Database, published: number): Promise<void> {
  for (const store of stores) await store.collect(database, published);
}

/** One stage over the file list, the search tables and the graph. */
export async function stageAll(
  database: Database,
  options: GraphStageOptions,
): Promise<Stage<{ reading: Reading; file: PreparedFile }>> {
  const list = await fileStore.stage(database, options);
  const search = await searchStore.stage(database, options);
  const graph = await graphStore.stage(database, options);
  const removeContent = async (paths: readonly string[]) => {
    if (options.fromScratch || paths.length === 0) return;
    await search.remove(paths);
    await graph.remove(paths);
  };
  return {
    async add(files) {
      await list.add(files);
      await removeContent(files.flatMap(({ reading, file }) => (file.skip === undefined ? [] : [reading.path])));
      const indexable = files.flatMap(({ file }) => (file.skip === undefined ? [file] : []));
      if (indexable.length === 0) return;
      await search.add(indexable.map((file) => file.document));
      await graph.add(indexable.map((file) => file.graph));
    },
    async remove(paths) {
      await list.remove(paths);
      await removeContent(paths);
    },
    async finish() {
      for (const stage of [list, search, graph]) await stage.finish();
    },
  };
}
