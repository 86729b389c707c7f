import type { Database } from "@x/storage/sql";
import { openSink } from "./sink";
import { collect, createTables, rollBack } from "./tables";
import { createViews } from "./views";

/** The graph's tables. The fingerprint changes with the packing and the keys. */
export const edgeStore = {
  fingerprint: "edges-7",
  async createTables(database: Database) {
    await createTables(database);
    await createViews(database);
  },
  rollBack,
  collect,
  openSink,
};
