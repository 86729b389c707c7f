import { hash } from "node:crypto";
import { inBatches } from "@x/common";
import { type Database, insertRows, isAmong } from "@x/storage/sql";
import { sql } from "kysely";
import type { GraphSink, ResolvedFile } from "../resolved";
import { keyOf, keysOf } from "./keys";
import { pack } from "./packing";
import { FileCache, sqlStore } from "./sql-store";
import { addUsers, countStates, foreignTargets, linksOf, namesOf } from "./summary";
import { entryOf, numbersTable, rowsOf, slotCount, tuplesOf } from "./tables";

const fileColumns = "slot path language stamp symbols damaged resolved ambiguous pending outside added".split(" ");

/** What is kept of a file until every symbol's file is known. */
interface Staged {
  slot: number;
  keys: Uint32Array;
  targets: number[];
  names: string;
}

/** Counts up from the last slot in use, and starts again among the free ones when half of all are spent. */
async function slotAllocator(database: Database): Promise<() => number> {
  const [row] = await rowsOf(database, sql<{ last: number | null }>`select max(slot) as last from graph_files`);
  let slot = row?.last ?? 0;
  if (slot < slotCount / 2) return () => ++slot;
  const taken = new Set((await tuplesOf<[number]>(database, "slot", sql`graph_files`)).flat());
  slot = 0;
  return () => {
    do slot++;
    while (taken.has(slot));
    return slot;
  };
}

class Sink implements GraphSink {
  readonly #staged = new Map<string, Staged>();
  readonly #homes = new Map<number, string>();
  readonly #usageChange = new Map<string, number>();

  constructor(
    private readonly database: Database,
    private readonly generation: number,
    private readonly nextSlot: () => number,
  ) {}

  async put(files: readonly ResolvedFile[]): Promise<void> {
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
    const current = sql`${isAmong(this.database, "path", paths)} and retired is null`;
    const summaries = sql`graph_files join graph_summaries using (slot) where ${current}`;
    for (const [links] of await tuplesOf<[string]>(this.database, "links", summaries)) {
      addUsers(this.#usageChange, JSON.parse(links), -1);
    }
    await rowsOf(this.database, sql`update graph_files set retired = ${this.generation} where ${current}`);
    for (const path of paths) this.#staged.delete(path);
  }

  async finish(): Promise<void> {
    await this.#findOlderTargets();
    const entries: number[] = [];
    const summaries = [...this.#staged.values()].map(({ slot, keys, targets, names }) => {
      const links = linksOf(targets, this.#homes);
      addUsers(this.#usageChange, links, 1);
      for (const key of keys) entries.push(entryOf(key, slot));
      for (const path of links) entries.push(entryOf(keyOf.link(path), slot));
      return [slot, JSON.stringify(links), names];
    });
    for (const batch of inBatches(summaries, 2000)) {
      await insertRows(this.database, "graph_summaries", ["slot", "links", "names"], batch);
    }
    await this.#writeEntries(entries);
    await this.#writeUsage();
  }

  #stage(file: ResolvedFile) {
    const { path, language, symbols, damaged } = file;
    const slot = this.nextSlot();
    const packed = pack(file);
    const stamp = hash("sha256", packed, "base64").slice(0, 14);
    const { resolved, ambiguous, pending, external } = countStates(file);
    for (const { id } of symbols) this.#homes.set(id, path);
    const names = JSON.stringify(namesOf(file));
    this.#staged.set(path, { slot, keys: Uint32Array.from(keysOf(file)), targets: foreignTargets(file), names });
    const counts = [symbols.length - 1, Math.min(damaged.length, 1), resolved, ambiguous, pending, external];
    return { row: [slot, path, language, stamp, ...counts, this.generation], content: [slot, packed] };
  }

  /** Finds the files of the targets that an earlier generation wrote. */
  async #findOlderTargets(): Promise<void> {
    const wanted = new Set<number>();
    for (const { targets } of this.#staged.values()) for (const id of targets) if (!this.#homes.has(id)) wanted.add(id);
    const store = sqlStore(this.database, this.generation, new FileCache());
    for (const paths of inBatches(await store.pathsWith([...wanted].map(keyOf.symbol)), 500)) {
      for (const { path, symbols } of await store.read(paths)) {
        for (const { id } of symbols) if (wanted.has(id)) this.#homes.set(id, path);
      }
    }
  }

  /** In order, a fresh index is only ever appended to. */
  async #writeEntries(entries: readonly number[]): Promise<void> {
    const sorted = Float64Array.from(entries).sort();
    for (let start = 0; start < sorted.length; start += 100_000) {
      const numbers = numbersTable(this.database, [...sorted.subarray(start, start + 100_000)]);
      await rowsOf(
        this.database,
        sql`insert into graph_index select value from ${numbers} where true on conflict do nothing`,
      );
    }
  }

  async #writeUsage(): Promise<void> {
    const usage = new Map([...this.#usageChange].filter(([, change]) => change !== 0));
    if (usage.size === 0) return;
    const current = sql`${isAmong(this.database, "path", [...usage.keys()])} and retired is null`;
    const before = await tuplesOf<[string, number]>(this.database, "path, users", sql`graph_usage where ${current}`);
    for (const [path, users] of before) addUsers(usage, [path], users);
    await rowsOf(this.database, sql`update graph_usage set retired = ${this.generation} where ${current}`);
    const rows = [...usage].filter(([, users]) => users > 0).map((row) => [...row, this.generation]);
    await insertRows(this.database, "graph_usage", ["path", "users", "added"], rows);
  }
}

export async function openSink(
  database: Database,
  { generation, fromScratch }: { generation: number; fromScratch: boolean },
): Promise<GraphSink> {
  for (const table of fromScratch ? ["graph_files", "graph_usage"] : []) {
    await rowsOf(database, sql`update ${sql.table(table)} set retired = ${generation} where retired is null`);
  }
  return new Sink(database, generation, await slotAllocator(database));
}
