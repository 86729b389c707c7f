import { collectTables, rollBackTables, type StagedStore } from "@x/storage/generations";
import type { Database } from "@x/storage/sql";
import { type RawBuilder, type SqlBool, sql } from "kysely";
import { createVectorTables } from "../vectors";
import type { PreparedDocument } from "./prepare";
import { openStage } from "./stage";
import { blockId, createSearchTables, generationalTables, tablesOf } from "./tables";

/** The tables of `@x/search`, as the indexer writes them. */
export const searchStore: StagedStore<PreparedDocument> = {
  fingerprint: "search-3",
  countedTables: generationalTables,
  async createTables(database) {
    await createSearchTables(database);
    await createVectorTables(database);
  },
  stage: openStage,
  async rollBack(database, published) {
    await deleteBlocks(database, sql`min(added) > ${published}`);
    await rollBackTables(database, generationalTables, published);
  },
  async collect(database, published) {
    await deleteBlocks(database, sql`count(retired) = count(*) and max(retired) <= ${published}`);
    await collectTables(database, generationalTables, published);
  },
};

/** Deletes the blocks of the segments whose rows, taken together, meet the condition. */
async function deleteBlocks(database: Database, condition: RawBuilder<SqlBool>): Promise<void> {
  const tables = tablesOf(database);
  const segments = await tables.selectFrom("search_segments").select("id").groupBy("id").having(condition).execute();
  for (const { id } of segments) {
    await tables
      .deleteFrom("search_blocks")
      .where("id", ">=", blockId(id, 0))
      .where("id", "<", blockId(id + 1, 0))
      .execute();
  }
}
