import { setImmediate, setTimeout } from "node:timers/promises";
import { messageOf, notify, type TaskOptions } from "@x/common";
import { ordinalsByKey } from "../key-table";
import type { Matrix } from "../matrix";
import { acceptedShare, type Selection, select } from "../scan";
import type { Space } from "../spaces";
import type { NearestOptions, VectorSearchOptions } from "../types";
import { loadGraph, saveGraph } from "./cache";
import { Graph } from "./graph";
import { loadHnswlib, type NativeIndexClass } from "./library";

/** One generation's vectors. */
export interface Source {
  matrix: Matrix;
  keys: Float64Array;
  chunks: Selection;
}

/** With `auto`, HNSW is used from this many chunks times dimensions. docs/figures.md has the measurements. */
const paysFrom = 256_000_000;
/** A one-off command has ended by then, and is spared the graph. */
const startAfterMs = 1000;
/** Inserting blocks the thread, so it is done in slices this long. */
const sliceMs = 4;
/** The graph is built afresh when fewer of its nodes than this are in use. */
const leastShareInUse = 0.6;
/** Saving writes the whole graph, so it waits until this share of the nodes is new. */
const shareWorthSaving = 0.02;
/** A larger graph needs a wider walk for the same recall. */
const candidatesIn = (nodes: number) => Math.max(512, 2 * Math.sqrt(nodes));
/** Walking to more candidates than this takes longer than scanning. */
const mostCandidatesIn = (nodes: number) => Math.max(4096, nodes / 64);

/** Narrows a scan to the candidates that an HNSW graph proposes, once the graph has been built in the background. */
export class Accelerator {
  readonly #closed = new AbortController();
  #library: { Index: NativeIndexClass | undefined } | undefined;
  #graph: Graph | undefined;
  #saved = 0;
  #work: Promise<void> = Promise.resolve();
  #pending = 0;
  #scheduled = false;
  /** Generations whose every vector is in the graph, with their chunks by key. */
  #covered = new WeakMap<Selection, (key: number) => number[]>();

  constructor(
    private readonly space: Space,
    private readonly options: VectorSearchOptions,
  ) {}

  /** With `auto`, a missing addon is mentioned only when indexing, since queries do well without it. */
  isWanted(chunks: number, indexing?: TaskOptions): boolean {
    const { method = "auto" } = this.options;
    if (method === "exact" || (method === "auto" && chunks * this.space.width < paysFrom)) return false;
    if (!this.#library) {
      this.#library = { Index: loadHnswlib() };
      if (!this.#library.Index && (method === "hnsw" || indexing)) {
        this.#notify("hnswlib-node is not installed. Add it beside Cairn with `npm install hnswlib-node`", indexing);
      }
    }
    return this.#library.Index !== undefined;
  }

  /** The chunks worth scoring, or undefined when all of them must be. */
  candidates(source: Source, query: Float32Array, { limit, accept = () => true }: NearestOptions) {
    const { matrix, keys, chunks } = source;
    if (!this.isWanted(chunks.rows.length)) return undefined;
    const ordinalsOf = this.#covered.get(chunks);
    if (!this.#graph || !ordinalsOf) {
      this.#schedule(source);
      return undefined;
    }
    // The graph knows no filter and no deletion, so it is asked for as many more as those will remove.
    const nodes = this.#graph.keys.length;
    const share = acceptedShare(keys, accept) * Math.min(1, chunks.rows.length / nodes);
    const wanted = Math.ceil(Math.max(candidatesIn(nodes), limit * 2) / share);
    if (wanted > mostCandidatesIn(nodes)) return undefined;
    const found = this.#graph.nearest(query, wanted).flatMap(ordinalsOf).filter(accept);
    // Few left means that the filter removed the query's own neighbourhood, where the graph is reliable.
    return found.length >= Math.max(limit, (wanted * share) / 4) ? select(matrix, keys, found) : undefined;
  }

  /** Brings the graph up to date with a generation. */
  build(source: Source, task: TaskOptions): Promise<void> {
    this.#pending++;
    const done = this.#work.then(() => this.#extend(source, task)).finally(() => this.#pending--);
    this.#work = done.catch(() => {});
    return done;
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await this.#work;
    this.#graph = undefined;
  }

  #schedule(source: Source): void {
    if (this.#scheduled || this.#pending > 0) return;
    this.#scheduled = true;
    const { signal } = this.#closed;
    setTimeout(this.#graph ? 0 : startAfterMs, undefined, { ref: false, signal })
      .then(() => this.build(source, {}))
      .then(() => (this.#scheduled = false))
      .catch((error: unknown) => signal.aborted || this.#notify(`its graph could not be built (${messageOf(error)})`));
  }

  async #extend(source: Source, { signal, onEvent }: TaskOptions): Promise<void> {
    const { matrix, keys, chunks } = source;
    const stop = signal ? AbortSignal.any([signal, this.#closed.signal]) : this.#closed.signal;
    stop.throwIfAborted();
    const graph = await this.#graphFor(source);
    if (!graph) return;
    let sliceStart = performance.now();
    for (let at = 0; at < chunks.rows.length; at++) {
      const key = keys[chunks.ordinals[at] ?? 0] ?? 0;
      if (graph.has(key)) continue;
      graph.add(key, matrix.vectorAt(chunks.rows[at] ?? 0));
      if (performance.now() - sliceStart < sliceMs) continue;
      onEvent?.({
        type: "progress",
        code: "building_hnsw",
        step: "Building the HNSW graph",
        done: at,
        total: chunks.rows.length,
      });
      await setImmediate(undefined, { signal: stop });
      sliceStart = performance.now();
    }
    this.#covered.set(chunks, ordinalsByKey(keys));
    const { cacheFolder } = this.options;
    if (cacheFolder && graph.keys.length > this.#saved * (1 + shareWorthSaving)) {
      this.#saved = graph.keys.length;
      // A cache that cannot be written costs only the next process its time.
      await saveGraph(cacheFolder, this.space, graph).catch(() => {});
    }
  }

  async #graphFor({ keys, chunks }: Source): Promise<Graph | undefined> {
    const Index = this.#library?.Index;
    if (!Index) return undefined;
    const { cacheFolder } = this.options;
    if (!this.#graph && cacheFolder) {
      this.#graph = await loadGraph(cacheFolder, this.space, new Index("ip", this.space.width));
      this.#saved = this.#graph?.keys.length ?? 0;
    }
    const graph = this.#graph;
    if (graph && keys.filter((key) => graph.has(key)).length >= graph.keys.length * leastShareInUse) return graph;
    this.#covered = new WeakMap();
    this.#saved = 0;
    this.#graph = Graph.empty(new Index("ip", this.space.width), chunks.rows.length);
    return this.#graph;
  }

  #notify(reason: string, task: TaskOptions = this.options): void {
    notify(task, { code: "hnsw_unavailable", message: `Vectors are scanned exactly, without HNSW: ${reason}.` });
  }
}
