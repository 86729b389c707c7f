import type { Database } from "@x/storage/sql";
import { type Acquaintance, noAcquaintance } from "../query/lookup";
import { viewOf } from "../query/view";
import type { GraphView } from "../types";
import { FileCache, type Learnt, nothingLearnt, sqlStore } from "./sql-store";

const rememberedSymbols = 300_000;

export interface GraphReader {
  at(database: Database, generation: number): GraphView;
}

/** Keep one for as long as the index is open: files that it has unpacked serve later generations too. */
export function createGraphReader(): GraphReader {
  const cache = new FileCache();
  let latest: { generation: number; learnt: Learnt; acquaintance: Acquaintance } | undefined;
  return {
    at(database, generation) {
      if (latest?.generation !== generation || latest.acquaintance.symbols.size > rememberedSymbols) {
        latest = { generation, learnt: nothingLearnt(), acquaintance: noAcquaintance() };
      }
      return viewOf(sqlStore(database, generation, cache, latest.learnt), latest.acquaintance);
    },
  };
}
