import { inBatches } from "@x/common";
import { type Database, isAmong, visibleAt } from "@x/storage/sql";
import { sql } from "kysely";
import type { ResolvedFile } from "../resolved";
import type { LanguageStats } from "../types";
import { unpack } from "./packing";
import { entryOf, numbersTable, rowsOf, slotCount, slotOfEntry, tuplesOf } from "./tables";
import type { GraphStore } from "./types";

/** Unpacked, files take about twenty times their stored size. */
const cachedBytes = 8 * 2 ** 20;

/** The files read most recently, by a hash of their content, so that they outlive generations. */
export class FileCache {
  readonly #files = new Map<string, { file: ResolvedFile; bytes: number }>();
  #bytes = 0;

  get(stamp: string): ResolvedFile | undefined {
    const cached = this.#files.get(stamp);
    if (!cached) return undefined;
    this.#files.delete(stamp);
    this.#files.set(stamp, cached);
    return cached.file;
  }

  add(stamp: string, packed: Uint8Array): ResolvedFile {
    const file = unpack(packed);
    this.#bytes += packed.length - (this.#files.get(stamp)?.bytes ?? 0);
    this.#files.set(stamp, { file, bytes: packed.length });
    for (const [oldest, { bytes }] of this.#files) {
      if (this.#bytes <= cachedBytes) break;
      this.#files.delete(oldest);
      this.#bytes -= bytes;
    }
    return file;
  }
}

type Version = [path: string, slot: number, stamp: string];
type StatsRow = [string, number, number, number, number, number, number, number];

/** What has been read of one generation, which its later readers need not read again. */
export interface VersionCache {
  versions: Map<string, Version>;
  usage?: Map<string, number>;
}

export const emptyVersionCache = (): VersionCache => ({ versions: new Map() });

/** One generation of the graph's tables. */
export function sqlStore(
  database: Database,
  generation: number,
  cache: FileCache,
  versionCache = emptyVersionCache(),
): GraphStore {
  const visible = visibleAt(generation);
  const { versions } = versionCache;
  const summaries = sql`graph_files join graph_summaries using (slot) where ${visible}`;

  // `cross join` fixes SQLite's join order, which it has no statistics to choose.
  const holders = (keys: readonly number[]) => sql`
    ${numbersTable(
      database,
      [...new Set(keys)].map((key) => entryOf(key, 0)),
    )}
    cross join graph_index cross join graph_files
    where entry between numbers.value and numbers.value + ${sql.lit(slotCount - 1)}
      and slot = ${slotOfEntry} and ${visible}`;

  async function learnVersions(condition: ReturnType<typeof sql>): Promise<string[]> {
    const found = await tuplesOf<Version>(database, "path, slot, stamp", condition);
    for (const version of found) versions.set(version[0], version);
    return found.map(([path]) => path).sort();
  }

  async function read(paths: readonly string[]): Promise<ResolvedFile[]> {
    const unknown = paths.filter((path) => !versions.has(path));
    if (unknown.length > 0)
      await learnVersions(sql`graph_files where ${isAmong(database, "path", unknown)} and ${visible}`);
    const files = new Map<string, ResolvedFile>();
    const missing = new Map<number, string>();
    for (const path of paths) {
      const [, slot, stamp] = versions.get(path) ?? [];
      if (slot === undefined || stamp === undefined) continue;
      const file = cache.get(stamp);
      if (file) files.set(path, file);
      else missing.set(slot, stamp);
    }
    for (const slots of inBatches([...missing.keys()], 500)) {
      const query = sql<{ slot: number; packed: Uint8Array }>`
        select slot, packed from graph_contents where ${isAmong(database, "slot", slots)}`;
      for (const { slot, packed } of await rowsOf(database, query)) {
        const file = cache.add(missing.get(slot) ?? "", packed);
        files.set(file.path, file);
      }
    }
    return paths.flatMap((path) => files.get(path) ?? []);
  }

  async function stats(): Promise<LanguageStats[]> {
    const rows = await tuplesOf<StatsRow>(
      database,
      "language, files, damaged, symbols, resolved, ambiguous, pending, outside",
      sql`(select language, count(*) as files, sum(damaged) as damaged, sum(symbols) as symbols,
             sum(resolved) as resolved, sum(ambiguous) as ambiguous, sum(pending) as pending, sum(outside) as outside
           from graph_files where ${visible} group by language) as totals`,
    );
    return rows.map(([language, files, damagedFiles, symbols, resolved, ambiguous, pending, external]) => ({
      language,
      files,
      damagedFiles,
      symbols,
      edges: { resolved, ambiguous, pending, external },
    }));
  }

  return {
    read,
    stats,
    paths: () => learnVersions(sql`graph_files where ${visible}`),
    pathsWith: async (keys) =>
      keys.length === 0
        ? []
        : learnVersions(sql`(select distinct graph_files.path, slot, stamp from ${holders(keys)}) as found`),
    async countFiles(keys) {
      const counted = sql`(select numbers.value as start, count(*) as files from ${holders(keys)} group by 1) as counted`;
      const counts = await tuplesOf<[number, number]>(database, "start, files", counted);
      return new Map(counts.map(([start, files]) => [start / slotCount, files]));
    },
    names: async () => (await tuplesOf<[string]>(database, "names", summaries)).flatMap(([names]) => JSON.parse(names)),
    async links() {
      const rows = await tuplesOf<[string, string]>(database, "path, links", summaries);
      return new Map(rows.map(([path, links]) => [path, JSON.parse(links)]));
    },
    async usage() {
      versionCache.usage ??= new Map(
        await tuplesOf<[string, number]>(database, "path, users", sql`graph_usage where ${visible}`),
      );
      return versionCache.usage;
    },
  };
}
