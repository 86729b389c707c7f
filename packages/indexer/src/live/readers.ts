import { createGraphReader } from "@x/graph/internal";
import { createSearcher } from "@x/search/internal";
import type { Database } from "@x/storage/sql";
import { indexedFiles } from "../generations/file-table";
import { descendsFrom, type Head, versionOf } from "../generations/head";
import type { IndexedFile } from "../model/types";

/** The searcher and graph reader, whose caches last until the index is replaced by another or by an older copy. */
export class Readers {
  #current:
    | { newest: Head; searcher: ReturnType<typeof createSearcher>; graph: ReturnType<typeof createGraphReader> }
    | undefined;

  #files: { version: string; list: IndexedFile[] } | undefined;

  constructor(private readonly options: Parameters<typeof createSearcher>[0]) {}

  of(head: Head) {
    if (this.#current && descendsFrom(head, this.#current.newest)) this.#current.newest = head;
    else if (!this.#current || !descendsFrom(this.#current.newest, head)) {
      void this.close();
      this.#current = { newest: head, searcher: createSearcher(this.options), graph: createGraphReader() };
    }
    return this.#current;
  }

  /** The list is shared by every reader of the generation. */
  async files(database: Database, head: Head): Promise<readonly IndexedFile[]> {
    const version = versionOf(head);
    const files =
      this.#files?.version === version ? this.#files : { version, list: await indexedFiles(database, head.generation) };
    this.#files = files;
    return files.list;
  }

  async close(): Promise<void> {
    await this.#current?.searcher.close();
  }
}
