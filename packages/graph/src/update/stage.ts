/**
 * Brings the stored graph up to date, with the result that a fresh build would give.
 *
 * Each file publishes keys (its declarations) and reads keys (the lookups that its resolution made, misses included).
 * Both are stored, with an index from a key to its files. An update then has three steps.
 *
 * 1. `add` and `remove` store the new facts, and compare each file's old outline with its new one (`surface.ts`). That
 *    gives the keys under which something changed.
 * 2. `finish` queues the changed files, and every other file that read one of those keys.
 * 3. It resolves them, in one of two ways. For a few files, the outlines that they need are fetched from the database:
 *    a run that misses one is provisional, and is repeated when the `Loader` has it. For many, all packed outlines are put
 *    in shared memory, and threads resolve batches of files against them (`batches.ts`).
 *
 * Say that `door.ts` renames `Door.open` to `Door.unlock`. The keys (Door, "open") and (Door, "unlock") change.
 * `house.ts` read the first, so it is resolved again from its stored facts, without being parsed. `garden.ts` only makes a
 * `Door`, and is left alone. An edit to the body of `open` changes no key, unless it changes what `open` returns.
 */
import { setImmediate } from "node:timers/promises";
import { compareText, inBatches } from "@x/common";
import type { Stage, StageOptions } from "@x/storage/generations";
import type { Database } from "@x/storage/sql";
import { hashText } from "../facts/hash";
import { publishedKeys } from "../facts/keys";
import type { Outline } from "../facts/model";
import type { PreparedGraphFile } from "../facts/pack";
import { unpackOutline } from "../facts/unpack";
import type { Registry } from "../profile/profile";
import type { Language } from "../resolve/language";
import { World } from "../resolve/world";
import type { GraphSink } from "../store/sink";
import { batchResolver, type Pause, type ResolveBatch, type ResolvedTask, type Task } from "./batches";
import { Loader } from "./loader";
import { Lookups } from "./lookups";
import { Postings } from "./postings";
import { type SharedOutlines, shareOutlines } from "./shared-outlines";
import { changedKeys } from "./surface";
import { insertRows, retireFacts, selectFacts } from "./tables";

/** With more files than this to resolve, reading every outline at once is cheaper than fetching them on demand. */
const lazyLimit = 400;
const filesPerBatch = 64;
const yieldEveryMs = 50;
const noKeys = new Int32Array();

/** Threads that each run `batchResolver` over the same outlines. */
export interface ResolverThreads {
  /** One function for each thread. A thread takes its batches in order. */
  resolvers: readonly ResolveBatch[];
  close(): Promise<void>;
}

export interface GraphStageOptions extends StageOptions {
  /** Starts threads, or gives nothing if this many bytes of packed bodies are not worth it. */
  startResolvers?(outlines: SharedOutlines, bytes: number): Promise<ResolverThreads | undefined>;
}

/** Stages one generation: stores the changed files' facts, then resolves them and the files that they affect. */
export class GraphStage implements Stage<PreparedGraphFile> {
  readonly #publishers: Postings;
  readonly #lookups: Lookups;
  /** By path: the packed outlines that were added, and the packed bodies of the files to resolve. */
  readonly #outlines = new Map<string, Uint8Array>();
  readonly #bodies = new Map<string, Uint8Array>();
  readonly #changedKeys = new Set<number>();
  readonly #progress = { done: 0, total: 0 };
  #writing = Promise.resolve();
  #lastYield = performance.now();

  constructor(
    private readonly languages: Registry<Language>,
    private readonly database: Database,
    private readonly sink: GraphSink,
    private readonly options: GraphStageOptions,
  ) {
    this.#publishers = new Postings(database, "publishers");
    this.#lookups = new Lookups(database, options.generation, options.fromScratch);
  }

  async add(files: readonly PreparedGraphFile[]): Promise<void> {
    const before = await this.#retireFacts(files.map(({ path }) => path));
    for (const { path, outline, keys, body } of files) {
      const old = before.get(path);
      this.#publishers.replace(hashText(path), old ? publishedKeys(old) : noKeys, keys);
      if (!this.options.fromScratch) this.#compare(old, unpackOutline(path, outline));
      this.#outlines.set(path, outline);
      if (body) this.#bodies.set(path, body);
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
    for (const [path, outline] of before) {
      this.#publishers.replace(hashText(path), publishedKeys(outline), noKeys);
      this.#compare(outline, undefined);
    }
    await this.#dropEdges([...before.keys()]);
  }

  async finish(): Promise<void> {
    await this.#addAffectedFiles();
    this.#progress.total = this.#bodies.size;
    if (this.options.fromScratch || this.#bodies.size > lazyLimit) await this.#resolveMany();
    else await this.#resolveFew();
    await this.#publishers.save(this.options.generation);
    await this.#lookups.save();
    await this.sink.finish();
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

  #compare(before: Outline | undefined, after: Outline | undefined): void {
    for (const key of changedKeys(before, after)) this.#changedKeys.add(key);
  }

  async #dropEdges(paths: readonly string[]): Promise<void> {
    if (paths.length === 0) return;
    await this.sink.remove(paths);
    await this.#lookups.remove(paths);
  }

  /** Queues the unchanged files that looked up a key under which something changed. */
  async #addAffectedFiles(): Promise<void> {
    const files = await this.#lookups.readersOf([...this.#changedKeys]);
    for (const { path, body } of await selectFacts(this.database, ["path", "body"], files)) {
      if (body) this.#bodies.set(path, body);
    }
  }

  /** The queued files in order of path, since neighbours need the same outlines. Whoever takes a batch frees its bodies. */
  #takeBatches(): Task[][] {
    const tasks = [...this.#bodies].map(([path, body]) => ({ path, body }));
    this.#bodies.clear();
    return [
      ...inBatches(
        tasks.sort((a, b) => compareText(a.path, b.path)),
        filesPerBatch,
      ),
    ];
  }

  async #resolveFew(): Promise<void> {
    const world = new World(this.languages);
    const loader = new Loader(this.database, world.catalogue, this.#publishers);
    world.catalogue.source = loader;
    for (const [path, outline] of this.#outlines) world.catalogue.add(unpackOutline(path, outline));
    for (const batch of this.#takeBatches()) {
      const paths = batch.map(({ path }) => path);
      await loader.anticipate(paths, await this.#lookups.keysOf(paths));
      await this.#write(await loader.resolve(world, batch, this.#pause));
    }
  }

  async #resolveMany(): Promise<void> {
    const outlines = await this.#shareOutlines();
    const bytes = [...this.#bodies.values()].reduce((sum, body) => sum + body.length, 0);
    const threads = await this.options.startResolvers?.(outlines, bytes);
    const resolvers = threads?.resolvers ?? [batchResolver(this.languages, outlines, this.#pause)];
    const shares = inShares(this.#takeBatches(), resolvers.length);
    const work = async (resolve: ResolveBatch, own: Task[][]) => {
      // A thread that has done its own share helps with the longest other, from the far end.
      const take = () => own.shift() ?? shares.reduce((a, b) => (b.length > a.length ? b : a)).pop();
      for (let batch = take(); batch; batch = take()) await this.#write(await resolve(batch));
    };
    // A thread is given several batches at a time, so that it has work while this one writes.
    const lanes = resolvers.flatMap((resolve, at) =>
      Array.from({ length: threads ? 3 : 1 }, () => work(resolve, shares[at] ?? [])),
    );
    try {
      await Promise.all(lanes);
    } finally {
      // Nothing may still be writing when the lock is released.
      for (const share of shares) share.length = 0;
      await threads?.close();
      await Promise.allSettled(lanes);
    }
  }

  async #shareOutlines(): Promise<SharedOutlines> {
    const stored = this.options.fromScratch ? [] : await selectFacts(this.database, ["path", "outline"]);
    for (const { path, outline } of stored) this.#outlines.set(path, outline);
    const shared = shareOutlines(this.#outlines, await this.#publishers.all());
    this.#outlines.clear();
    return shared;
  }

  /** Batches are written one at a time. */
  #write(resolved: readonly ResolvedTask[]): Promise<void> {
    this.#writing = this.#writing.then(async () => {
      this.options.signal?.throwIfAborted();
      await this.sink.putPacked(resolved.map(({ file }) => file));
      await this.#lookups.put(resolved.map(({ file, keys, groups }) => ({ path: file.path, keys, groups })));
      this.#progress.done += resolved.length;
      this.options.onEvent?.({ type: "progress", step: "Resolving references", ...this.#progress });
    });
    return this.#writing;
  }

  readonly #pause: Pause = async () => {
    if (performance.now() - this.#lastYield > yieldEveryMs) {
      await setImmediate();
      this.#lastYield = performance.now();
    }
    this.options.signal?.throwIfAborted();
  };
}

/** Cuts a list into runs of nearly equal length. */
function inShares<Item>(items: readonly Item[], count: number): Item[][] {
  const startOf = (share: number) => Math.round((share * items.length) / count);
  return Array.from({ length: count }, (_, share) => items.slice(startOf(share), startOf(share + 1)));
}
