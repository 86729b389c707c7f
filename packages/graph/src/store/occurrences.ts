/**
 * Stores each file's occurrences as one packed row, with an index from a name to its files that is laid out as
 * `graph_index` is. They stand apart from the edges because any file may have them, and because they depend on no other
 * file: resolving a file again leaves them alone.
 */
import { type BoundedCache, inBatches } from "@x/common";
import { selectTuples } from "@x/storage/bulk";
import { visibleAt } from "@x/storage/generations";
import type { Database } from "@x/storage/sql";
import { type FileOccurrences, unpackOccurrences } from "../facts/occurrences/model";
import { keysOfOccurrences } from "./keys";
import { entryOf, insertRows, slotCount, slotOfEntry, tablesOf, writeEntries } from "./tables";
import type { GraphStore } from "./types";

/** Writes the occurrences of one generation. */
export class OccurrenceWriter {
  readonly #entries: number[] = [];

  constructor(
    private readonly database: Database,
    private readonly generation: number,
    private readonly nextSlot: () => number,
  ) {}

  async add(files: readonly { path: string; occurrences?: Uint8Array; occurrenceKeys?: Uint32Array }[]): Promise<void> {
    const rows = files.flatMap(({ path, occurrences, occurrenceKeys }) => {
      if (!occurrences) return [];
      const slot = this.nextSlot();
      const keys = occurrenceKeys ?? keysOfOccurrences(unpackOccurrences(path, occurrences));
      for (const key of keys) this.#entries.push(entryOf(key, slot));
      return [[slot, path, occurrences, this.generation] as const];
    });
    await insertRows(this.database, "graph_occurrences", ["slot", "path", "packed", "added"], rows);
  }

  async remove(paths: readonly string[]): Promise<void> {
    await tablesOf(this.database)
      .updateTable("graph_occurrences")
      .set({ retired: this.generation })
      .where("retired", "is", null)
      .where(({ ref }) => this.database.dialect.isAmong(ref("path"), paths))
      .execute();
  }

  finish(): Promise<void> {
    return writeEntries(this.database, "graph_occurrence_index", this.#entries);
  }
}

/** Reads the occurrences of one generation. `cache` must hold no other generation's. */
export function occurrenceReader(
  database: Database,
  generation: number,
  cache: BoundedCache<string, FileOccurrences>,
): Pick<GraphStore, "pathsWithOccurrences" | "readOccurrences"> {
  const [tables, { isAmong, numbersTable }] = [tablesOf(database), database.dialect];
  return {
    async pathsWithOccurrences(keys) {
      if (keys.length === 0) return [];
      const holders = tables
        .selectFrom(numbersTable([...new Set(keys)].map((key) => entryOf(key, 0))))
        // `cross join` fixes SQLite's join order, which it has no statistics to choose.
        .crossJoin("graph_occurrence_index")
        .crossJoin("graph_occurrences")
        .where((eb) => eb.between("entry", eb.ref("numbers.value"), eb("numbers.value", "+", eb.lit(slotCount - 1))))
        .where("slot", "=", slotOfEntry)
        .where(visibleAt(generation))
        .select("graph_occurrences.path")
        .distinct();
      return (await selectTuples(database, holders, ["path"])).flat().sort();
    },
    async readOccurrences(paths) {
      const files = new Map(paths.map((path) => [path, cache.get(path)]));
      const missing = paths.filter((path) => !files.get(path));
      for (const batch of inBatches(missing, 500)) {
        const rows = tables
          .selectFrom("graph_occurrences")
          .select(["path", "packed"])
          .where(({ ref }) => isAmong(ref("path"), batch))
          .where(visibleAt(generation));
        for (const { path, packed } of await rows.execute()) {
          const file = unpackOccurrences(path, packed);
          files.set(path, file);
          cache.set(path, file);
        }
      }
      return [...files.values()].filter((file) => file !== undefined);
    },
  };
}
