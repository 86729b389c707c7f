import { visibleAt } from "@x/storage/generations";
import type { Database } from "@x/storage/sql";
import { damagedIndex } from "./documents";
import { blockId, type SegmentRow, tablesOf } from "./tables";

/** The segments of a generation, oldest documents first. */
export function readSegmentRows(database: Database, generation: number): Promise<SegmentRow[]> {
  return tablesOf(database)
    .selectFrom("search_segments")
    .selectAll()
    .where(visibleAt(generation))
    .orderBy("first_document")
    .execute();
}

/** Reads blocks in one query, and returns a function that gives each by its id. */
export async function readBlocks(database: Database, ids: readonly number[]): Promise<(id: number) => Uint8Array> {
  const query = tablesOf(database)
    .selectFrom("search_blocks")
    .selectAll()
    .where(({ ref }) => database.dialect.isAmong(ref("id"), ids));
  const blocks = new Map((ids.length > 0 ? await query.execute() : []).map(({ id, data }) => [id, data]));
  return (id) => {
    const block = blocks.get(id);
    if (!block) throw damagedIndex();
    return block;
  };
}

/** One kind of block, decoded once for each segment and kept while the segment is in use. */
export class BlockCache<Value> {
  #values = new Map<string, Value>();

  constructor(
    private readonly slot: number,
    private readonly decode: (block: Uint8Array) => Value,
  ) {}

  async read(database: Database, segments: readonly SegmentRow[]): Promise<Value[]> {
    const known = this.#values;
    const missing = segments.filter(({ token }) => !known.has(token));
    const block = await readBlocks(
      database,
      missing.map(({ id }) => blockId(id, this.slot)),
    );
    const entries = segments.map(
      ({ id, token }) => [token, known.get(token) ?? this.#decoded(block(blockId(id, this.slot)))] as const,
    );
    this.#values = new Map(entries);
    return entries.map(([, value]) => value);
  }

  #decoded(block: Uint8Array): Value {
    try {
      return this.decode(block);
    } catch (error) {
      throw damagedIndex(error);
    }
  }
}
