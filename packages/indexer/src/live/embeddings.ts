import { setTimeout } from "node:timers/promises";
import { type Notice, type TaskOptions, unlessAborted } from "@x/common";
import type { Embedder } from "@x/search";
import { SharedRun } from "../freshness/shared-run";
import type { Backend, Release } from "../generations/backend";
import { readHead, recordEmbedder } from "../generations/head";
import type { IndexOptions } from "../model/options";
import { noticeOf } from "./notices";
import type { Readers } from "./readers";

/** Before a query, missing vectors are made only if there are at most this many, and for at most `ms`. */
const beforeQuery = { local: 6000, remote: 200, ms: 2000 };
/** A model that is already on the disk loads within this time, so even a query that is out of time waits for it. */
const shortestLoadWaitMs = 1000;
/** A load that failed is tried again after the first pause, and each further failure doubles the pause. */
const reloadPause = { firstMs: 60_000, longestMs: 3_600_000 };

const stillLoading: Notice = {
  code: "embedder_unavailable",
  message: "Searching without vectors: the embedding model is still being downloaded or loaded.",
};

/** Loads the embedder, and keeps the published generation's vectors complete. */
export class Embeddings {
  readonly #runs = new SharedRun();
  #loading: Promise<Embedder | undefined> | undefined;
  #attempted: string | undefined;
  #running = 0;
  #failedLoads = 0;
  #reloadAt = Infinity;
  /** Whether anyone has asked for every vector. */
  #wantsAll = false;

  constructor(
    private readonly backend: Backend,
    private readonly readers: Readers,
    private readonly load: IndexOptions["embedder"],
    private readonly closing: AbortSignal,
  ) {}

  /** Waits for every vector. */
  async complete(task: TaskOptions, { retry, recheck }: { retry: boolean; recheck?: boolean }): Promise<void> {
    this.#wantsAll = true;
    const embedder = await unlessAborted(this.#embedder(task, retry), task.signal);
    if (!embedder || this.backend.readOnly) return;
    const work = async (run: TaskOptions) => {
      const release = await this.#waitForTurn(run);
      try {
        const shared = await this.backend.sharedEmbedder?.(embedder, run);
        await this.#embed(shared ?? embedder, { ...run, recheck, signal: this.closing }).finally(() => shared?.close());
      } finally {
        await release();
      }
    };
    await this.#runs.join(recheck ? "recheck" : "complete", work, task);
  }

  /** The embedder for a query. What goes wrong is a notice, since the query can do without. */
  async forQuery(task: TaskOptions, notices: Notice[], waitMs?: number): Promise<Embedder | undefined> {
    const patience = waitMs === undefined ? undefined : AbortSignal.timeout(Math.max(waitMs, shortestLoadWaitMs));
    const waiting = AbortSignal.any([patience, task.signal].filter((given) => given !== undefined));
    // The load goes on after the query has stopped waiting for it.
    const embedder = await unlessAborted(this.#embedder(task, false), waiting).catch((error) => {
      task.signal?.throwIfAborted();
      notices.push(
        patience?.aborted ? stillLoading : noticeOf("embedder_unavailable", error, "Searching without vectors: "),
      );
    });
    if (!embedder || this.backend.readOnly || this.#running > 0) return embedder || undefined;
    const deadline = AbortSignal.timeout(beforeQuery.ms);
    const signal = AbortSignal.any([deadline, ...(task.signal ? [task.signal] : [])]);
    try {
      const embed = (atMost: number) => this.#embed(embedder, { ...task, signal }, atMost);
      // A few texts cost a local model next to nothing. A service is left to whoever is calling it already.
      const release = embedder.local ? undefined : await this.backend.tryLockVectors();
      if (embedder.local) await embed(beforeQuery.local);
      else if (release) await embed(beforeQuery.remote).finally(release);
    } catch (error) {
      task.signal?.throwIfAborted();
      if (this.backend.isDamage?.(error)) throw error;
      if (!deadline.aborted)
        notices.push(noticeOf("embedding_failed", this.backend.explain(error), "New text has no vectors: "));
    }
    return embedder;
  }

  settled(): Promise<void> {
    return this.#runs.settled();
  }

  async #waitForTurn({ onEvent }: TaskOptions): Promise<Release> {
    for (;;) {
      const release = await this.backend.tryLockVectors();
      if (release) return release;
      onEvent?.({
        type: "progress",
        code: "waiting_for_embedder",
        step: "Waiting for another process to finish embedding",
      });
      await setTimeout(100, undefined, { signal: this.closing });
    }
  }

  async #embedder({ onEvent }: TaskOptions, retry: boolean): Promise<Embedder | undefined> {
    if (!retry && Date.now() >= this.#reloadAt) void this.#reloadInBackground();
    if (this.#loading) {
      const loaded = await (retry ? this.#loading.catch(() => undefined) : this.#loading);
      if (loaded || !retry) return loaded;
    }
    this.#loading = this.#load({ onEvent, retry });
    return this.#loading;
  }

  async #load(options: Pick<TaskOptions, "onEvent"> & { retry: boolean }): Promise<Embedder | undefined> {
    this.#reloadAt = Infinity;
    let embedder: Embedder | undefined;
    try {
      embedder = await this.load?.({ ...options, signal: this.closing });
      return embedder;
    } finally {
      const { firstMs, longestMs } = reloadPause;
      if (!embedder) this.#reloadAt = Date.now() + Math.min(firstMs * 2 ** this.#failedLoads++, longestMs);
    }
  }

  /** No query waits for this, since the network may still be down. Until it succeeds, the first failure stands. */
  async #reloadInBackground(): Promise<void> {
    const embedder = await this.#load({ retry: true }).catch(() => undefined);
    if (!embedder || this.closing.aborted) return;
    this.#loading = Promise.resolve(embedder);
    // If this fails, each query still reports the vectors that are missing.
    if (this.#wantsAll) await this.complete({ signal: this.closing }, { retry: false }).catch(() => {});
  }

  async #embed(embedder: Embedder, task: TaskOptions & { recheck?: boolean }, atMost?: number): Promise<void> {
    this.#running += 1;
    try {
      const database = await this.backend.database();
      const head = await readHead(database);
      const attempt = `${head?.identity} ${head?.generation}`;
      if (!head || (atMost !== undefined && attempt === this.#attempted)) return;
      this.#attempted = attempt;
      if (head.embedder !== embedder.id) await recordEmbedder(database, embedder.id);
      const { searcher } = this.readers.of(head);
      await searcher.embedMissing({ database, generation: head.generation, embedder, atMost, ...task });
      if (atMost === undefined) await this.backend.compact?.();
    } finally {
      this.#running -= 1;
    }
  }
}
