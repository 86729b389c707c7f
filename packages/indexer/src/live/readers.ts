import { createGraphReader } from "@x/graph/internal";
import { createSearcher } from "@x/search/internal";
import type { Database } from "@x/storage/sql";
import { indexedFiles } from "../generations/file-table";
import type { Head } from "../generations/head";
import type { IndexedFile } from "../model/types";

/** The searcher and graph reader, whose caches last until the index is replaced by another. */
export class Readers {
  #current:
    | { identity: string; searcher: ReturnType<typeof createSearcher>; graph: ReturnType<typeof createGraphReader> }
    | undefined;

  #files: { version: string; list: IndexedFile[] } | undefined;

  constructor(private readonly options: Parameters<typeof createSearcher>[0]) {}

  of({ identity }: Head) {
    if (this.#current?.identity !== identity) {
      void this.close();
      this.#current = { identity, searcher: createSearcher(this.options), graph: createGraphReader() };
    }
    return this.#current;
  }

  /** The list is shared by every reader of the generation. */
  async files(database: Database, { identity, generation }: Head): Promise<readonly IndexedFile[]> {
    const version = `${identity} ${generation}`;
    const files =
      this.#files?.version === version ? this.#files : { version, list: await indexedFiles(database, generation) };
    this.#files = files;
    return files.list;
  }

  async close(): Promise<void> {
    await this.#current?.searcher.close();
  }
}
