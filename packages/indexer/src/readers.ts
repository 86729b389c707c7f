import { createGraphReader } from "@x/graph/internal";
import { createSearcher } from "@x/search/internal";
import type { Head } from "./generations/head";

/** The searcher and graph reader, whose caches last until the index is replaced by another. */
export class Readers {
  #current:
    | { identity: string; searcher: ReturnType<typeof createSearcher>; graph: ReturnType<typeof createGraphReader> }
    | undefined;

  constructor(private readonly options: Parameters<typeof createSearcher>[0]) {}

  of({ identity }: Head) {
    if (this.#current?.identity !== identity) {
      void this.close();
      this.#current = { identity, searcher: createSearcher(this.options), graph: createGraphReader() };
    }
    return this.#current;
  }

  async close(): Promise<void> {
    await this.#current?.searcher.close();
  }
}
