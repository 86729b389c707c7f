import type { Database } from "@x/storage/sql";
import type { Registry } from "../profile/profile";
import { emptyVersionCache, FileCache, sqlStore, type VersionCache } from "../store/sql-store";
import type { GraphView } from "../types";
import { emptySymbolCache, type SymbolCache } from "./lookup";
import { viewOf } from "./view";

const rememberedSymbols = 300_000;

export interface GraphReader {
  at(database: Database, generation: number): GraphView;
}

/** Keep one for as long as the index is open: files that it has unpacked serve later generations too. */
export function readerWith(profiles: Registry): GraphReader {
  const cache = new FileCache();
  let latest: { generation: number; versionCache: VersionCache; symbolCache: SymbolCache } | undefined;
  return {
    at(database, generation) {
      if (latest?.generation !== generation || latest.symbolCache.symbols.size > rememberedSymbols) {
        latest = { generation, versionCache: emptyVersionCache(), symbolCache: emptySymbolCache() };
      }
      return viewOf(sqlStore(database, generation, cache, latest.versionCache), profiles, latest.symbolCache);
    },
  };
}
