/**
 * Brings the stored graph up to date, with the result that a fresh build would give.
 *
 * Each file publishes keys (its declarations) and reads keys (the lookups that its resolution made, misses included).
 * Both are stored, with an index from a key to its files. An update then has three steps.
 *
 * 1. `add` and `remove` store the new facts, and compare each file's old outline with its new one (`surface.ts`). That
 *    gives the keys under which something changed.
 * 2. `finish` queues the changed files, and every other file that read one of those keys.
 * 3. It resolves them. Other outlines are loaded only on demand: a run that needs one is provisional, and is repeated
 *    when the `Loader` has fetched it.
 *
 * Say that `door.ts` renames `Door.open` to `Door.unlock`. The keys (Door, "open") and (Door, "unlock") change.
 * `house.ts` read the first, so it is resolved again from its stored facts, without being parsed. `garden.ts` only makes a
 * `Door`, and is left alone. An edit to the body of `open` changes no key, unless it changes what `open` returns.
 */
import { setImmediate } from "node:timers/promises";
import { compareText } from "@x/common";
import type { Stage, StageOptions } from "@x/storage/generations";
import type { Database } from "@x/storage/sql";
import { hashText } from "../facts/hash";
import { filesScope, isCrossFamily, type Outline } from "../facts/model";
import type { PreparedGraphFile } from "../facts/pack";
import { unpackBody, unpackOutline } from "../facts/unpack";
import type { Registry } from "../profile/profile";
import type { Language } from "../resolve/language";
import { resolveInSteps } from "../resolve/resolve-file";
import { World } from "../resolve/world";
import type { GraphSink, ResolvedFile } from "../resolved";
import { Loader } from "./loader";
import { Postings } from "./postings";
import { changedKeys, publishedKeys } from "./surface";
import { insertRows, retireFacts, retireLookups, selectFacts, selectLookups, toBytes, toWords } from "./tables";

/** With more files than this to resolve, loading every outline at once is cheaper than loading on demand. */
const lazyLimit = 400;
const filesPerBatch = 64;
/** Files come in order of path, so what was worked out for those far back is seldom needed again. */
const batchesToForget = 16;
const yieldEveryMs = 50;

/** For each path, the hashed keys that its resolution looked up. */
type Lookups = ReadonlyMap<string, Int32Array>;

interface Task {
  outline: Outline;
  body: Uint8Array;
}

/** Stages one generation: stores the changed files' facts, then resolves them and the files that they affect. */
export class GraphStage implements Stage<PreparedGraphFile> {
  readonly #world: World;
  readonly #publishers: Postings;
  readonly #readers: Postings;
  readonly #loader: Loader;
  readonly #tasks = new Map<string, Task>();
  readonly #changedKeys = new Set<number>();
  readonly #progress = { done: 0, total: 0 };
  #onProgress: (() => void) | undefined;
  #ahead = Promise.resolve();
  #lastYield = performance.now();

  constructor(
    private readonly languages: Registry<Language>,
    private readonly database: Database,
    private readonly sink: GraphSink,
    private readonly options: StageOptions,
  ) {
    this.#world = new World(languages);
    this.#publishers = new Postings(database, "publishers");
    this.#readers = new Postings(database, "readers");
    this.#loader = new Loader(database, this.#world.catalogue, this.#publishers);
  }

  async add(files: readonly PreparedGraphFile[]): Promise<void> {
    const before = await this.#retireFacts(files.map(({ path }) => path));
    for (const { path, body, outline: packed } of files) {
      const outline = unpackOutline(path, packed);
      this.#world.catalogue.add(outline);
      this.#compare(path, before.get(path), outline);
      if (body) this.#tasks.set(path, { outline, body });
    }
    const rows = files.map(
      ({ path, outline, body }) => [hashText(path), path, outline, body ?? null, this.options.generation] as const,
    );
    await insertRows(this.database, "graph_facts", ["file", "path", "outline", "body", "added"], rows);
    await this.sink.occurrences.add(files);
    await this.#dropEdges(
      files.filter(({ path, body }) => !body && before.get(path)?.language).map(({ path }) => path),
    );
  }

  async remove(paths: readonly string[]): Promise<void> {
    const before = await this.#retireFacts(paths);
    for (const [path, outline] of before) this.#compare(path, outline, undefined);
    await this.#dropEdges([...before.keys()]);
  }

  /**
   * During a whole build, resolves the families whose files have all been added, while others are still being parsed.
   * `outstanding` gives the language of each path that is yet to come. A file that looks for such a path, or looks in a
   * scope where another family may still publish, is left for `finish`.
   */
  resolveReady(outstanding: ReadonlyMap<string, string>): Promise<void> {
    const awaited = new Set([...outstanding.values()].map((language) => this.languages.named(language)?.family));
    // A file that is not code may be a manifest, which any family may need.
    if (!this.options.fromScratch || awaited.has(undefined)) return this.#ahead;
    const tasks = this.#takeTasks(({ outline }) => !awaited.has(outline.family));
    this.#ahead = this.#ahead.then(async () => {
      this.#world.catalogue.source = {
        covers: ({ scope, name }) => (scope === filesScope ? !outstanding.has(name) : !isCrossFamily(scope)),
      };
      await this.#resolveAll(tasks);
      this.#world.catalogue.source = undefined;
      this.#world.forget();
    });
    return this.#ahead;
  }

  async finish(): Promise<void> {
    const { fromScratch, generation, onEvent } = this.options;
    this.#onProgress = () => onEvent?.({ type: "progress", step: "Resolving references", ...this.#progress });
    await this.#ahead;
    await this.#addAffectedFiles();
    const tasks = this.#takeTasks();
    if (!fromScratch) {
      if (tasks.length > lazyLimit) await this.#loader.loadFiles();
      else this.#world.catalogue.source = this.#loader;
    }
    await this.#resolveAll(tasks);
    await this.#publishers.save(generation);
    await this.#readers.save(generation);
    await this.sink.finish();
  }

  #takeTasks(isReady: (task: Task) => boolean = () => true): Task[] {
    const tasks = [...this.#tasks.values()].filter(isReady).sort((a, b) => compareText(a.outline.path, b.outline.path));
    for (const { outline } of tasks) this.#tasks.delete(outline.path);
    this.#progress.total += tasks.length;
    return tasks;
  }

  /** Empties `tasks` as it goes, which frees their bodies. */
  async #resolveAll(tasks: Task[]): Promise<void> {
    for (let batches = 1; tasks.length > 0; batches++) {
      const batch = tasks.splice(0, filesPerBatch);
      const before = await this.#storedLookups(batch.map(({ outline }) => outline.path));
      if (this.#isLazy) await this.#loader.anticipate([...before.values()].flatMap((keys) => [...keys]));
      const { resolved, lookups } = await this.#resolve(batch);
      await this.sink.put(resolved);
      await this.#replaceLookups(before, lookups);
      if (batches % batchesToForget === 0) this.#world.forget();
      this.#progress.done += batch.length;
      this.#onProgress?.();
    }
  }

  get #isLazy(): boolean {
    return this.#world.catalogue.source === this.#loader;
  }

  async #retireFacts(paths: readonly string[]): Promise<Map<string, Outline>> {
    if (this.options.fromScratch) return new Map();
    const wanted = new Set(paths);
    const hashes = paths.map((path) => hashText(path));
    const rows = await selectFacts(this.database, ["path", "outline"], hashes);
    const found = rows.filter(({ path }) => wanted.has(path));
    const foundPaths = found.map(({ path }) => path);
    await retireFacts(this.database, this.options.generation, hashes, foundPaths);
    if (foundPaths.length > 0) await this.sink.occurrences.remove(foundPaths);
    return new Map(found.map(({ path, outline }) => [path, unpackOutline(path, outline)]));
  }

  #compare(path: string, before: Outline | undefined, after: Outline | undefined): void {
    this.#publishers.replace(hashText(path), publishedKeys(before), publishedKeys(after));
    if (!this.options.fromScratch) for (const key of changedKeys(before, after)) this.#changedKeys.add(key);
  }

  async #dropEdges(paths: readonly string[]): Promise<void> {
    if (paths.length === 0) return;
    await this.sink.remove(paths);
    await this.#replaceLookups(
      await this.#storedLookups(paths),
      new Map(paths.map((path) => [path, new Int32Array()])),
    );
  }

  /** Queues the unchanged files that looked up a key under which something changed. */
  async #addAffectedFiles(): Promise<void> {
    const readers = await this.#readers.filesOf([...this.#changedKeys]);
    const files = [...new Set([...readers.values()].flat())];
    await this.#loader.loadFiles(files);
    for (const { path, body } of await selectFacts(this.database, ["path", "body"], files)) {
      const outline = this.#world.catalogue.outlines.get(path);
      if (outline && body) this.#tasks.set(path, { outline, body });
    }
  }

  async #resolve(tasks: readonly Task[]) {
    const { tracker } = this.#world;
    const resolved: ResolvedFile[] = [];
    const lookups = new Map<string, Int32Array>();
    for (let waiting = tasks; waiting.length > 0; ) {
      const unfinished: Task[] = [];
      for (const task of waiting) {
        const file = await this.#resolveFile(task);
        if (tracker.isProvisional) {
          if (this.#isLazy) unfinished.push(task);
          else this.#tasks.set(file.path, task);
          continue;
        }
        resolved.push(file);
        lookups.set(file.path, tracker.collect());
      }
      if (unfinished.length > 0) await this.#loader.load();
      waiting = unfinished;
    }
    return { resolved, lookups };
  }

  async #resolveFile({ outline, body }: Task): Promise<ResolvedFile> {
    const steps = resolveInSteps(this.#world, outline, unpackBody(outline, body));
    for (;;) {
      await this.#yieldToEventLoop();
      const step = steps.next();
      if (step.done) return step.value;
    }
  }

  async #yieldToEventLoop(): Promise<void> {
    if (performance.now() - this.#lastYield > yieldEveryMs) {
      await setImmediate();
      this.#lastYield = performance.now();
    }
    this.options.signal?.throwIfAborted();
  }

  async #storedLookups(paths: readonly string[]): Promise<Lookups> {
    if (this.options.fromScratch) return new Map();
    const rows = await selectLookups(this.database, paths);
    return new Map(rows.map(({ path, hashes }) => [path, toWords(hashes)]));
  }

  async #replaceLookups(before: Lookups, after: Lookups): Promise<void> {
    const { generation } = this.options;
    for (const [path, keys] of after) this.#readers.replace(hashText(path), before.get(path) ?? [], keys);
    await retireLookups(this.database, generation, [...before.keys()]);
    const rows = [...after].flatMap(([path, keys]) =>
      keys.length > 0 ? [[path, toBytes(keys), generation] as const] : [],
    );
    await insertRows(this.database, "graph_lookups", ["path", "hashes", "added"], rows);
  }
}
