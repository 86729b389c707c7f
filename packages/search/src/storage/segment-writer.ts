import { randomUUID } from "node:crypto";
import { inBatches } from "@x/common";
import type { DocumentRole } from "@x/files/roles";
import type { Database } from "@x/storage/sql";
import { joinArrays } from "./bytes";
import { PostingsBuilder } from "./postings";
import type { PreparedDocument } from "./prepare";
import { blockId, insertRows, slots, tablesOf } from "./tables";

/** What a reader needs to know of each document of a segment without reading it. */
export type CatalogEntry = [
  id: number,
  path: string,
  language: string,
  role: DocumentRole,
  chunks: number,
  filterBytes: number,
  nameParts: number,
];

/** Gathers documents, in ascending order of id, and writes them as one segment. */
export class SegmentWriter {
  size = 0;
  readonly #catalog: CatalogEntry[] = [];
  readonly #arrays: Pick<PreparedDocument, "lengths" | "keys" | "filter">[] = [];
  readonly #postings = new PostingsBuilder();

  add(id: number, { path, language, role, nameParts, size, postings, lengths, keys, filter }: PreparedDocument): void {
    this.size += size;
    this.#catalog.push([id, path, language, role, lengths.length, filter.length, nameParts]);
    this.#arrays.push({ lengths, keys, filter });
    this.#postings.add(postings);
  }

  async write(database: Database, generation: number): Promise<void> {
    const [first, last] = [this.#catalog[0], this.#catalog.at(-1)];
    if (!first || !last) return;
    const tables = tablesOf(database);
    const newest = await tables.selectFrom("search_segments").select("id").orderBy("id", "desc").executeTakeFirst();
    const id = (newest?.id ?? 0) + 1;
    const buckets = this.#postings.buckets();
    // The row goes first: recovery finds blocks only through it.
    await tables
      .insertInto("search_segments")
      .values({
        id,
        token: randomUUID(),
        first_document: first[0],
        last_document: last[0],
        buckets: buckets.length,
        size: this.size,
        removed: "[]",
        removed_size: 0,
        added: generation,
      })
      .execute();
    const blocks: (readonly [id: number, data: Uint8Array])[] = [
      [blockId(id, slots.catalog), Buffer.from(JSON.stringify(this.#catalog))],
      [blockId(id, slots.lengths), joinArrays(this.#arrays.map(({ lengths }) => lengths))],
      [blockId(id, slots.keys), joinArrays(this.#arrays.map(({ keys }) => keys))],
      [blockId(id, slots.filters), joinArrays(this.#arrays.map(({ filter }) => filter))],
      ...buckets.map((bucket, at) => [blockId(id, slots.firstBucket + at), bucket] as const),
    ];
    for (const batch of inBatches(blocks, 1000)) await insertRows(database, "search_blocks", ["id", "data"], batch);
  }
}
