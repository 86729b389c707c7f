import { compareText } from "@x/common";
import type { Database } from "@x/storage/sql";
import { hashText } from "../facts/hash";
import type { Outline } from "../facts/model";
import { unpackOutline } from "../facts/unpack";
import type { Catalogue, LookupRequest, OutlineSource } from "../resolve/catalogue";
import { nearest } from "../resolve/paths";
import { maxCandidates } from "../resolve/resolutions";
import type { World } from "../resolve/world";
import { type Pause, type ResolvedTask, resolveTask, type Task } from "./batches";
import type { Postings } from "./postings";
import { selectFacts } from "./tables";

type Request = Pick<LookupRequest, "key" | "near">;

const labelOf = ({ key, near }: Request) => `${key} ${near?.from}`;

/**
 * Brings stored outlines into the catalogue as lookups ask for them. Resolution is synchronous, so a lookup that
 * cannot be answered yet finds nothing and is noted; what was noted is then fetched, and the file is tried again.
 */
export class Loader implements OutlineSource {
  /** The keys whose publishers are all in memory. */
  readonly #completeKeys = new Set<number>();
  /** For a key that many files publish and a path, the files nearest to that path, which are in memory. */
  readonly #nearby = new Map<string, readonly string[]>();
  readonly #loaded = new Set<number>();
  #requests = new Map<string, Request>();

  constructor(
    private readonly database: Database,
    private readonly catalogue: Catalogue,
    private readonly publishers: Postings,
  ) {}

  covers({ key, scope, name, near }: LookupRequest): boolean {
    if (this.#completeKeys.has(key)) return true;
    const nearby = near && this.#nearby.get(labelOf({ key, near }));
    if (!near || !nearby || nearby.length < near.limit) return this.#request({ key, near });
    // A file that is listed through a colliding hash, or no longer has the key, took the place of one that counts.
    const publishes = (path: string) => this.catalogue.isPublishedBy(path, scope, name);
    return nearby.slice(0, near.limit).every(publishes) || this.#request({ key });
  }

  #request(request: Request): false {
    this.#requests.set(labelOf(request), request);
    return false;
  }

  /** Resolves files in a world whose catalogue this loader fills. */
  async resolve(world: World, tasks: readonly Task[], pause: Pause): Promise<ResolvedTask[]> {
    const resolved: ResolvedTask[] = [];
    for (let waiting = tasks; waiting.length > 0; await this.#load()) {
      const unfinished: Task[] = [];
      for (const task of waiting) {
        const result = await resolveTask(world, this.catalogue.outlines.get(task.path) as Outline, task.body, pause);
        if (result) resolved.push(result);
        else unfinished.push(task);
      }
      waiting = unfinished;
    }
    return resolved;
  }

  /** Loads files and what they looked up last time, which is nearly all that they will need, so that few tries do. */
  async anticipate(paths: readonly string[], keys: readonly number[]): Promise<void> {
    const found = await this.publishers.filesOf(keys.filter((key) => !this.#completeKeys.has(key)));
    const narrow = [...found].filter(([, files]) => files.length <= maxCandidates + 1);
    await this.#loadFiles([...paths.map((path) => hashText(path)), ...narrow.flatMap(([, files]) => files)]);
    for (const [key] of narrow) this.#completeKeys.add(key);
  }

  async #load(): Promise<void> {
    const requests = [...this.#requests.values()];
    this.#requests = new Map();
    const files = await this.publishers.filesOf(requests.map(({ key }) => key));
    const filesOf = ({ key }: Request) => files.get(key) ?? [];
    const hasTooManyFiles = (request: Request) => filesOf(request).length > (request.near?.limit ?? Infinity);
    const whole = requests.filter((request) => !hasTooManyFiles(request));
    await this.#loadFiles(whole.flatMap(filesOf));
    for (const { key } of whole) this.#completeKeys.add(key);
    await this.#loadNearest(requests.filter(hasTooManyFiles), filesOf);
  }

  /** Loads the files with these hashed paths. */
  async #loadFiles(files: readonly number[]): Promise<void> {
    const wanted = [...new Set(files)].filter((file) => !this.#loaded.has(file));
    const rows = await selectFacts(this.database, ["path", "outline"], wanted);
    for (const file of wanted) this.#loaded.add(file);
    for (const { path, outline } of rows) {
      if (!this.catalogue.outlines.has(path)) this.catalogue.add(unpackOutline(path, outline));
    }
  }

  async #loadNearest(requests: readonly Request[], filesOf: (request: Request) => number[]): Promise<void> {
    const hashes = [...new Set(requests.flatMap(filesOf))];
    const rows = await selectFacts(this.database, ["file", "path"], hashes);
    rows.sort((a, b) => compareText(a.path, b.path));
    const wanted = requests.flatMap((request) => {
      const files = new Set(filesOf(request));
      const paths = rows.filter(({ file }) => files.has(file)).map(({ path }) => path);
      const { from = "", limit = paths.length } = request.near ?? {};
      const chosen = nearest(paths, from, limit, (path) => path);
      this.#nearby.set(labelOf(request), chosen);
      if (chosen.length === paths.length) this.#completeKeys.add(request.key);
      return chosen;
    });
    await this.#loadFiles(wanted.map((path) => hashText(path)));
  }
}
