import type { Database } from "@x/storage/sql";
import { hashText } from "../facts/hash";
import { type KeyGroup, mayBeGroup } from "../resolve/tracker";
import { Postings } from "./postings";
import { insertRows, retireLookups, selectLookups, toBytes, toWords } from "./tables";

/** A reader is a file, which goes by its path, or a group of keys. No path starts with a slash. */
const nameOfGroup = (key: number) => `/${key}`;
/** The postings name a file by the hash of its path, and a group by its key. */
const idOf = (reader: string) => (reader.startsWith("/") ? Number(reader.slice(1)) : hashText(reader));

const noKeys = new Int32Array();

/**
 * Stores the keys that each file looked up, and finds the files that looked up a key.
 *
 * A group of keys (see `resolve/tracker.ts`) is stored once, as if it were a file that had looked them up. When one of
 * them changes, so does the group's own key, which leads to the files. A group goes when its last reader does.
 */
export class Lookups {
  readonly #readers: Postings;
  readonly #stored = new Map<string, Int32Array>();
  /** The groups that this generation's files use, and those that they used before. */
  readonly #groups = new Map<number, Int32Array>();
  readonly #formerGroups = new Set<number>();

  constructor(
    private readonly database: Database,
    private readonly generation: number,
    private readonly fromScratch: boolean,
  ) {
    this.#readers = new Postings(database, "readers");
  }

  /** The hashed paths of the files that looked up any of the keys in the last generation. */
  async readersOf(keys: readonly number[]): Promise<number[]> {
    const readers = new Set<number>();
    for (let waiting = keys; waiting.length > 0; ) {
      const found = new Set([...(await this.#readers.filesOf(waiting)).values()].flat());
      waiting = [...found].filter((reader) => mayBeGroup(reader) && !readers.has(reader));
      for (const reader of found) readers.add(reader);
    }
    return [...readers];
  }

  /** The keys that the files looked up in the last generation, with those of their groups. */
  async keysOf(paths: readonly string[]): Promise<number[]> {
    const keys = new Set<number>();
    for (let waiting = paths; waiting.length > 0; ) {
      const found = [...(await this.#read(waiting)).values()].flatMap((words) => [...words]);
      waiting = found.filter((key) => mayBeGroup(key) && !keys.has(key)).map(nameOfGroup);
      for (const key of found) keys.add(key);
    }
    return [...keys];
  }

  /** Replaces the keys of files. */
  async put(files: readonly { path: string; keys: Int32Array; groups?: readonly KeyGroup[] }[]): Promise<void> {
    const groups = new Set(files.flatMap(({ groups = [] }) => groups));
    for (const { key, keys, inner } of groups) {
      this.#groups.set(key, unionOf(this.#groups.get(key) ?? noKeys, keys));
      for (const group of inner) groups.add(group);
    }
    await this.#write(new Map(files.map(({ path, keys }) => [path, keys])));
  }

  async remove(paths: readonly string[]): Promise<void> {
    await this.#write(new Map(paths.map((path) => [path, noKeys])));
  }

  async save(): Promise<void> {
    const stored = await this.#read([...this.#groups.keys()].map(nameOfGroup));
    const groups = [...this.#groups].map(([key, keys]) => [nameOfGroup(key), keys] as const);
    await this.#write(new Map(groups.map(([name, keys]) => [name, unionOf(stored.get(name) ?? noKeys, keys)])));
    while (this.#formerGroups.size > 0) {
      const unread = await this.#readers.withoutFiles([...this.#formerGroups]);
      this.#formerGroups.clear();
      await this.remove(unread.map(nameOfGroup));
    }
    await this.#readers.save(this.generation);
  }

  async #read(readers: readonly string[]): Promise<Map<string, Int32Array>> {
    if (this.fromScratch) return new Map();
    const wanted = readers.filter((reader) => !this.#stored.has(reader));
    for (const reader of wanted) this.#stored.set(reader, noKeys);
    for (const { path, hashes } of await selectLookups(this.database, wanted)) this.#stored.set(path, toWords(hashes));
    return new Map(readers.map((reader) => [reader, this.#stored.get(reader) ?? noKeys]));
  }

  async #write(after: ReadonlyMap<string, Int32Array>): Promise<void> {
    const before = await this.#read([...after.keys()]);
    const changed = [...after].filter(([reader, keys]) => !isSame(before.get(reader) ?? noKeys, keys));
    for (const [reader, keys] of changed) {
      const old = before.get(reader) ?? noKeys;
      this.#readers.replace(idOf(reader), old, keys);
      for (const key of old) if (mayBeGroup(key) && !keys.includes(key)) this.#formerGroups.add(key);
    }
    for (const reader of after.keys()) this.#stored.delete(reader);
    const outdated = changed.flatMap(([reader]) => (before.get(reader)?.length ? reader : []));
    await retireLookups(this.database, this.generation, outdated);
    const rows = changed
      .filter(([, keys]) => keys.length > 0)
      .map(([reader, keys]) => [reader, toBytes(keys), this.generation] as const);
    await insertRows(this.database, "graph_lookups", ["path", "hashes", "added"], rows);
  }
}

const isSame = (a: Int32Array, b: Int32Array) => a.length === b.length && Buffer.compare(toBytes(a), toBytes(b)) === 0;

/** Two groups can have the same key. They are stored as one, which at worst resolves a file without need. */
const unionOf = (a: Int32Array, b: Int32Array) =>
  a.length === 0 || isSame(a, b) ? b : Int32Array.from(new Set([...a, ...b])).sort();
