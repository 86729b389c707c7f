import { inBatches } from "@x/common";
import { selectTuples } from "@x/storage/bulk";
import { retireAll } from "@x/storage/generations";
import type { Database } from "@x/storage/sql";
import { type Expression, type SqlBool, sql } from "kysely";
import type { ResolvedFile } from "../resolved";
import { keyOf } from "./keys";
import { OccurrenceWriter } from "./occurrences";
import { FileCache, sqlStore } from "./sql-store";
import { packForStore, type StoredFile } from "./stored-file";
import { addUsers, linksOf } from "./summary";
import {
  entryOf,
  filesWithSummaries,
  generationalTables,
  insertRows,
  slotCount,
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
async function slotAllocator(database: Database, table: "graph_files" | "graph_occurrences"): Promise<() => number> {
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
  readonly #pathOfSymbol = new Map<number, string>();
  readonly #usageChange = new Map<string, number>();

  constructor(
    private readonly database: Database,
    private readonly generation: number,
    private readonly nextSlot: () => number,
    readonly occurrences: OccurrenceWriter,
  ) {}

  put(files: readonly ResolvedFile[]): Promise<void> {
    return this.putPacked(files.map(packForStore));
  }

  async putPacked(files: readonly StoredFile[]): Promise<void> {
    await this.remove(files.map(({ path }) => path));
    for (const batch of inBatches(files, 200)) {
      const rows = batch.map((file) => this.#stage(file));
      await insertRows(
        this.database,
        "graph_files",
        fileColumns,
        rows.map(({ row }) => row),
      );
      await insertRows(
        this.database,
        "graph_contents",
        ["slot", "packed"],
        rows.map(({ content }) => content),
      );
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
    await this.#findOlderTargets();
    const entries: number[] = [];
    const summaries = [...this.#staged.values()].map(({ slot, keys, targets, names }) => {
      const links = linksOf(targets, this.#pathOfSymbol);
      addUsers(this.#usageChange, links, 1);
      for (const key of keys) entries.push(entryOf(key, slot));
      for (const path of links) entries.push(entryOf(keyOf.link(path), slot));
      return [slot, JSON.stringify(links), names] as const;
    });
    for (const batch of inBatches(summaries, 2000)) {
      await insertRows(this.database, "graph_summaries", ["slot", "links", "names"], batch);
    }
    await writeEntries(this.database, "graph_index", entries);
    await this.occurrences.finish();
    await this.#writeUsage();
  }

  #stage({ path, language, packed, stamp, counts, names, keys, ids, targets }: StoredFile) {
    const slot = this.nextSlot();
    for (const id of ids) this.#pathOfSymbol.set(id, path);
    this.#staged.set(path, { slot, keys, targets, names });
    return {
      row: [slot, path, language, stamp, ...counts, this.generation] as const,
      content: [slot, packed] as const,
    };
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

  /** Finds the files of the targets that an earlier generation wrote. */
  async #findOlderTargets(): Promise<void> {
    const wanted = new Set<number>();
    for (const { targets } of this.#staged.values())
      for (const id of targets) if (!this.#pathOfSymbol.has(id)) wanted.add(id);
    const store = sqlStore(this.database, this.generation, new FileCache());
    for (const paths of inBatches(await store.pathsWith([...wanted].map(keyOf.symbol)), 500)) {
      for (const { path, symbols } of await store.read(paths)) {
        for (const { id } of symbols) if (wanted.has(id)) this.#pathOfSymbol.set(id, path);
      }
    }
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
  const occurrences = new OccurrenceWriter(database, generation, await slotAllocator(database, "graph_occurrences"));
  return new GraphSink(database, generation, await slotAllocator(database, "graph_files"), occurrences);
}
