import type { Database } from "@x/common/sql";
import { viewOf } from "../query/view";
import type { GraphView } from "../types";
import { FileCache, sqlStore } from "./sql-store";

export interface GraphReader {
  at(database: Database, generation: number): GraphView;
}

/** Keep one for as long as the index is open: files that it has unpacked serve later generations too. */
export function createGraphReader(): GraphReader {
  const cache = new FileCache();
  return { at: (database, generation) => viewOf(sqlStore(database, generation, cache)) };
}
