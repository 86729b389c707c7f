/**
 * Stores each file's occurrences as one packed row, with an index from a name to its files that is laid out as
 * `graph_index` is. They stand apart from the edges because any file may have them, and because they depend on no other
 * file: resolving a file again leaves them alone.
 */
import { inBatches } from "@x/common";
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
      return { slot, path, occurrences };
    });
    // These rows come first, because a roll-back finds the others by them.
    const heads = rows.map(({ slot, path }) => [slot, path, this.generation] as const);
    await insertRows(this.database, "graph_occurrence_files", ["slot", "path", "added"], heads);
    const contents = rows.map(({ slot, occurrences }) => [slot, occurrences] as const);
    await insertRows(this.database, "graph_occurrence_contents", ["slot", "packed"], contents);
  }

  async remove(paths: readonly string[]): Promise<void> {
    await tablesOf(this.database)
      .updateTable("graph_occurrence_files")
      .set({ retired: this.generation })
      .where("retired", "is", null)
      .where(({ ref }) => this.database.dialect.isAmong(ref("path"), paths))
      .execute();
  }

  finish(): Promise<void> {
    return writeEntries(this.database, "graph_occurrence_index", this.#entries);
  }
}

/** Reads the occurrences of one generation. */
export function occurrenceReader(
  database: Database,
  generation: number,
): Pick<GraphStore, "pathsWithOccurrences" | "readOccurrences"> {
  const [tables, { isAmong, numbersTable }] = [tablesOf(database), database.dialect];
  return {
    async pathsWithOccurrences(keys) {
      if (keys.length === 0) return [];
      const holders = tables
        .selectFrom(numbersTable([...new Set(keys)].map((key) => entryOf(key, 0))))
        // `cross join` fixes SQLite's join order, which it has no statistics to choose.
        .crossJoin("graph_occurrence_index")
        .crossJoin("graph_occurrence_files")
        .where((eb) => eb.between("entry", eb.ref("numbers.value"), eb("numbers.value", "+", eb.lit(slotCount - 1))))
        .where("slot", "=", slotOfEntry)
        .where(visibleAt(generation))
        .select("graph_occurrence_files.path")
        .distinct();
      return (await selectTuples(database, holders, ["path"])).flat().sort();
    },
    async readOccurrences(paths, names) {
      const [files, wanted] = [new Map<string, FileOccurrences>(), new Set(names)];
      for (const batch of inBatches(paths, 500)) {
        const rows = tables
          .selectFrom("graph_occurrence_files")
          .innerJoin("graph_occurrence_contents", "graph_occurrence_contents.slot", "graph_occurrence_files.slot")
          .select(["path", "packed"])
          .where(({ ref }) => isAmong(ref("path"), batch))
          .where(visibleAt(generation));
        for (const { path, packed } of await rows.execute()) files.set(path, unpackOccurrences(path, packed, wanted));
      }
      return [...new Set(paths)].flatMap((path) => files.get(path) ?? []);
    },
  };
}
