import { inBatches } from "@x/common";
import { insertJsonRows, selectTuples } from "@x/storage/bulk";
import { retireAll } from "@x/storage/generations";
import type { Database } from "@x/storage/sql";
import { type Expression, type SqlBool, sql } from "kysely";
import { OccurrenceWriter } from "./occurrences";
import type { StoredFile } from "./stored-file";
import { addUsers, linksOf } from "./summary";
import {
  createRowIndexes,
  dropRowIndexes,
  entryOf,
  filesWithSummaries,
  generationalTables,
  insertRows,
  rowsPerSlot,
  rowTables,
  slotCount,
  slotOf,
  tablesOf,
  writeEntries,
} from "./tables";

const fileColumns = [
  "slot",
  "path",
  "language",
  "stamp",
  "symbols",
  "damaged",
  "resolved",
  "ambiguous",
  "pending",
  "outside",
  "added",
] as const;

/** What is kept of a file until every symbol's file is known. */
interface Staged {
  slot: number;
  keys: Uint32Array;
  targets: Float64Array;
  names: string;
}

/** Counts up from the last slot in use, and starts again among the free ones when half of all are spent. */
async function slotAllocator(
  database: Database,
  table: "graph_files" | "graph_occurrence_files",
): Promise<() => number> {
  const files = tablesOf(database).selectFrom(table);
  const row = await files.select(({ fn }) => fn.max("slot").as("last")).executeTakeFirst();
  let slot = row?.last ?? 0;
  if (slot < slotCount / 2) return () => ++slot;
  const taken = new Set((await selectTuples(database, files.select("slot"), ["slot"])).flat());
  slot = 0;
  return () => {
    do slot++;
    while (taken.has(slot));
    return slot;
  };
}

/** Where resolution puts its results for one generation. */
export class GraphSink {
  readonly #staged = new Map<string, Staged>();
  readonly #usageChange = new Map<string, number>();

  constructor(
    private readonly database: Database,
    private readonly generation: number,
    private readonly fromScratch: boolean,
    private readonly nextSlot: () => number,
    readonly occurrences: OccurrenceWriter,
  ) {}

  /** Adds the files, each replacing any earlier version of its path. A generation is given each path at most once. */
  async putPacked(files: readonly StoredFile[]): Promise<void> {
    const { database, generation } = this;
    if (!this.fromScratch) await this.remove(files.map(({ path }) => path));
    for (const batch of inBatches(files, 200)) {
      const slotted = batch.map((file) => ({ ...file, slot: this.nextSlot() }));
      for (const { path, slot, keys, targets, names } of slotted)
        this.#staged.set(path, { slot, keys, targets, names });
      // This row comes first, because a roll-back finds the others by it.
      const heads = slotted.map(
        ({ slot, path, language, stamp, counts }) => [slot, path, language, stamp, ...counts, generation] as const,
      );
      await insertRows(database, "graph_files", fileColumns, heads);
      const contents = slotted.map(({ slot, packed }) => [slot, packed] as const);
      await insertRows(database, "graph_contents", ["slot", "packed"], contents);
      for (const table of ["graph_symbols", "graph_edges", "graph_doubts"] as const) {
        const lists = slotted.map(({ slot, rows }) => [slot * rowsPerSlot, rows[table]] as const);
        await insertJsonRows(database, table, rowTables[table], lists);
      }
    }
  }

  async remove(paths: readonly string[]): Promise<void> {
    const summaries = filesWithSummaries(this.database)
      .select("links")
      .where(({ ref }) => this.#isCurrent(ref("path"), paths));
    for (const [links] of await selectTuples(this.database, summaries, ["links"])) {
      addUsers(this.#usageChange, JSON.parse(links), -1);
    }
    await this.#retire("graph_files", paths);
    for (const path of paths) this.#staged.delete(path);
  }

  async finish(): Promise<void> {
    if (this.fromScratch || this.database.dialect.rebuildsIndexes) await createRowIndexes(this.database);
    const homes = await this.#homesOfTargets();
    const entries: number[] = [];
    const summaries = [...this.#staged.values()].map(({ slot, keys, targets, names }) => {
      const links = linksOf(targets, homes);
      addUsers(this.#usageChange, links, 1);
      for (const key of keys) entries.push(entryOf(key, slot));
      return [slot, JSON.stringify(links), names] as const;
    });
    for (const batch of inBatches(summaries, 2000)) {
      await insertRows(this.database, "graph_summaries", ["slot", "links", "names"], batch);
    }
    await writeEntries(this.database, "graph_index", entries);
    await this.occurrences.finish();
    await this.#writeUsage();
  }

  #isCurrent(path: Expression<string>, paths: readonly string[]) {
    return sql<SqlBool>`${this.database.dialect.isAmong(path, paths)} and retired is null`;
  }

  async #retire(table: "graph_files" | "graph_usage", paths: readonly string[]): Promise<void> {
    await tablesOf(this.database)
      .updateTable(table)
      .set({ retired: this.generation })
      .where(({ ref }) => this.#isCurrent(ref("path"), paths))
      .execute();
  }

  /** The path of each symbol that a staged file uses. */
  async #homesOfTargets(): Promise<Map<number, string>> {
    const wanted = new Set<number>();
    for (const { targets } of this.#staged.values()) for (const id of targets) wanted.add(id);
    const homes = new Map<number, string>();
    for (const ids of inBatches(
      [...wanted].sort((a, b) => a - b),
      20_000,
    )) {
      const found = tablesOf(this.database)
        .selectFrom("graph_symbols")
        .crossJoin("graph_files")
        .select(["symbol", "path"])
        .where("slot", "=", sql.raw<number>(slotOf("id")))
        .where("retired", "is", null)
        .where(({ ref }) => this.database.dialect.isAmong(ref("symbol"), ids));
      for (const [id, path] of await selectTuples(this.database, found, ["symbol", "path"])) homes.set(id, path);
    }
    return homes;
  }

  async #writeUsage(): Promise<void> {
    const usage = new Map([...this.#usageChange].filter(([, change]) => change !== 0));
    if (usage.size === 0) return;
    const paths = [...usage.keys()];
    const before = tablesOf(this.database)
      .selectFrom("graph_usage")
      .selectAll()
      .where(({ ref }) => this.#isCurrent(ref("path"), paths));
    for (const [path, users] of await selectTuples(this.database, before, ["path", "users"]))
      addUsers(usage, [path], users);
    await this.#retire("graph_usage", paths);
    const rows = [...usage].filter(([, users]) => users > 0).map((row) => [...row, this.generation] as const);
    await insertRows(this.database, "graph_usage", ["path", "users", "added"], rows);
  }
}

export async function openSink(
  database: Database,
  { generation, fromScratch }: { generation: number; fromScratch: boolean },
): Promise<GraphSink> {
  if (fromScratch) await retireAll(database, generationalTables, generation);
  if (fromScratch && database.dialect.rebuildsIndexes) await dropRowIndexes(database);
  const occurrences = new OccurrenceWriter(
    database,
    generation,
    await slotAllocator(database, "graph_occurrence_files"),
  );
  return new GraphSink(database, generation, fromScratch, await slotAllocator(database, "graph_files"), occurrences);
}
