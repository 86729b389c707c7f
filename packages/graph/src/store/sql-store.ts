import { inBatches } from "@x/common";
import { selectTuples } from "@x/storage/bulk";
import { visibleAt } from "@x/storage/generations";
import type { Database } from "@x/storage/sql";
import type { SelectQueryBuilder } from "kysely";
import type { ResolvedFile } from "../resolved";
import type { LanguageStats } from "../types";
import { occurrenceReader } from "./occurrences";
import { type FormatCache, orOlderIndex } from "./older-index";
import { unpack } from "./packing";
import { rowReader } from "./row-reader";
import { entryOf, type FileRow, filesWithSummaries, slotCount, slotOfEntry, tablesOf } from "./tables";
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

/** What has been read of one generation, which its later readers need not read again. */
export interface VersionCache extends FormatCache {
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
  const [tables, { isAmong, numbersTable }] = [tablesOf(database), database.dialect];
  const visibleFiles = tables.selectFrom("graph_files").where(visible);
  const summaries = filesWithSummaries(database).select(["path", "links", "names"]).where(visible);

  /** A row for each key and each file that holds it. `numbers.value` is the key's first possible entry. */
  const filesHolding = (keys: readonly number[]) =>
    tables
      .selectFrom(numbersTable([...new Set(keys)].map((key) => entryOf(key, 0))))
      // `cross join` fixes SQLite's join order, which it has no statistics to choose.
      .crossJoin("graph_index")
      .crossJoin("graph_files")
      .where((eb) => eb.between("entry", eb.ref("numbers.value"), eb("numbers.value", "+", eb.lit(slotCount - 1))))
      .where("slot", "=", slotOfEntry)
      .where(visible);

  /** Caches the versions that a query finds, and gives their paths in order. */
  async function loadVersions<Tables, From extends keyof Tables>(
    query: SelectQueryBuilder<Tables, From, Pick<FileRow, "path" | "slot" | "stamp">>,
  ): Promise<string[]> {
    const found = await selectTuples(database, query, ["path", "slot", "stamp"]);
    for (const version of found) versions.set(version[0], version);
    return found.map(([path]) => path).sort();
  }
  const visibleVersions = visibleFiles.select(["path", "slot", "stamp"]);

  async function read(paths: readonly string[]): Promise<ResolvedFile[]> {
    const unknown = paths.filter((path) => !versions.has(path));
    if (unknown.length > 0) await loadVersions(visibleVersions.where(({ ref }) => isAmong(ref("path"), unknown)));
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
      const contents = tables
        .selectFrom("graph_contents")
        .selectAll()
        .where(({ ref }) => isAmong(ref("slot"), slots));
      for (const { slot, packed } of await contents.execute()) {
        const file = cache.add(missing.get(slot) ?? "", packed);
        files.set(file.path, file);
      }
    }
    return paths.flatMap((path) => files.get(path) ?? []);
  }

  async function stats(): Promise<LanguageStats[]> {
    const rows = await visibleFiles
      .select(({ fn }) => [
        "language",
        fn.countAll<number>().as("files"),
        fn.sum<number>("damaged").as("damagedFiles"),
        fn.sum<number>("symbols").as("symbols"),
        fn.sum<number>("resolved").as("resolved"),
        fn.sum<number>("ambiguous").as("ambiguous"),
        fn.sum<number>("pending").as("pending"),
        fn.sum<number>("outside").as("external"),
      ])
      .groupBy("language")
      .execute();
    return rows.map(({ language, files, damagedFiles, symbols, ...edges }) => ({
      language,
      files,
      damagedFiles,
      symbols,
      edges,
    }));
  }

  const store: GraphStore = {
    ...occurrenceReader(database, generation),
    ...rowReader(database, generation),
    read,
    stats,
    paths: () => loadVersions(visibleVersions),
    pathsWith: async (keys) =>
      keys.length === 0
        ? []
        : loadVersions(filesHolding(keys).select(["graph_files.path", "slot", "stamp"]).distinct()),
    names: async () => (await selectTuples(database, summaries, ["names"])).flatMap(([names]) => JSON.parse(names)),
    async links() {
      const rows = await selectTuples(database, summaries, ["path", "links"]);
      return new Map(rows.map(([path, links]) => [path, JSON.parse(links)]));
    },
    async usage() {
      const usage = tables.selectFrom("graph_usage").selectAll().where(visible);
      versionCache.usage ??= new Map(await selectTuples(database, usage, ["path", "users"]));
      return versionCache.usage;
    },
  };
  return orOlderIndex(store, database, generation, versionCache);
}
