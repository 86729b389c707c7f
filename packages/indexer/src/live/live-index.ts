import { join } from "node:path";
import { CairnError, type Notice, notify, type TaskOptions } from "@x/common";
import { compileRules } from "../discovery/ignore-rules";
import { findIgnoredClones } from "../discovery/ignored-clones";
import { noteCommit, type RefreshOptions, refresh } from "../freshness/refresh";
import { SharedRun } from "../freshness/shared-run";
import { Watcher } from "../freshness/watcher";
import type { Backend } from "../generations/backend";
import type { BuildSettings } from "../generations/build";
import { isInconsistency, requireConsistent } from "../generations/consistency";
import { canBeServed, descendsFrom, type Head, readHead, versionOf } from "../generations/head";
import { Replaced } from "../model/identity";
import type { IndexOptions } from "../model/options";
import type { CodeIndex, IndexStatus, ReadOptions, Snapshot } from "../model/types";
import { findProblems } from "./check";
import { Embeddings } from "./embeddings";
import { noticeOf, olderGenerationNotice, sharedIndexNotices } from "./notices";
import { Readers } from "./readers";
import { withRecovery } from "./recovery";
import { createSnapshot, type SnapshotParts } from "./snapshot";

/** How long a query waits for another process's update before it reads the older generation. */
const maxWaitMs = 15_000;
/** A burst of edits, such as a checkout, should cost one update. */
const quietMs = 300;

const describeProgress = ({ progress }: SharedRun) =>
  progress ? ` (${progress.step}${progress.total ? `: ${progress.done ?? 0} of ${progress.total}` : ""})` : "";

/** Ties the parts together: refreshes before each read, recovers from damage, and works in the background. */
export class LiveIndex implements CodeIndex {
  readonly root: string;
  readonly #closing = new AbortController();
  readonly #refreshes = new SharedRun();
  readonly #readers: Readers;
  readonly #embeddings: Embeddings;
  #watcher: Watcher | undefined;
  #background: NodeJS.Timeout | undefined;
  /** The generation that the last refresh found equal to the disk. */
  #refreshed: Head | undefined;
  /** The generation and the write stamp at the last check of consistency. */
  #checked: string | undefined;

  constructor(
    private readonly backend: Backend,
    private readonly options: IndexOptions & BuildSettings,
    /** What came up while the index was opened, when nobody was listening. The first caller is told. */
    private readonly openingNotices: Notice[],
  ) {
    const { root, reranker, vectorIndex, embedder } = options;
    this.root = root;
    this.#readers = new Readers({ reranker, vectorIndex, cacheFolder: backend.folder });
    this.#embeddings = new Embeddings(backend, this.#readers, embedder, this.#closing.signal);
  }

  async update({ force, embeddings = true, ...task }: Parameters<CodeIndex["update"]>[0] = {}): Promise<IndexStatus> {
    await this.backend.claim?.();
    if (this.backend.readOnly) {
      throw new CairnError("invalid_input", "This index is open read-only. Update it from a machine with a checkout.");
    }
    const retryBefore = Date.now();
    return this.#withRecovery(task, async () => {
      // Git looks for these on another core meanwhile. Its failure is thrown below, unless the update fails first.
      const clones = this.#ignoredClones();
      clones.catch(() => {});
      await this.#refresh({ ...task, force, retryBefore });
      await noteCommit(this.backend, this.root);
      if (embeddings) await this.#embeddings.complete(task, { retry: true, recheck: force });
      return this.#withSnapshot((snapshot) => snapshot.status(), { notices: [], ignoredClones: () => clones });
    });
  }

  read<Result>(use: (snapshot: Snapshot) => Promise<Result>, options: ReadOptions = {}): Promise<Result> {
    const { vectors, waitMs, ...task } = options;
    const start = Date.now();
    return this.#withRecovery(task, async () => {
      const behind = this.backend.readOnly ? undefined : await this.#catchUp(task, waitMs);
      const notices: Notice[] = [];
      const remainingMs = waitMs === undefined ? undefined : waitMs - (Date.now() - start);
      const embedder = vectors ? await this.#embeddings.forQuery(task, notices, remainingMs) : undefined;
      return this.#withSnapshot(use, { notices, embedder, behind });
    });
  }

  async check(task: TaskOptions = {}): Promise<string[]> {
    this.#closing.signal.throwIfAborted();
    return findProblems(this.backend, task).catch((error: unknown) => {
      throw this.backend.explain(error);
    });
  }

  watch({ embeddings = true, ...task }: Parameters<CodeIndex["watch"]>[0] = {}): void {
    if (this.backend.readOnly || this.#background) return;
    const catchUp = () =>
      this.#withRecovery(task, async () => {
        await this.#refresh(task);
        if (embeddings) await this.#embeddings.complete(task, { retry: false });
      }).catch((error) => {
        if (this.#closing.signal.aborted || task.signal?.aborted) return;
        notify(task, noticeOf("background_update_failed", error));
      });
    const schedule = (delayMs: number) => {
      clearTimeout(this.#background);
      this.#background = setTimeout(catchUp, delayMs);
    };
    this.#watcher = new Watcher(this.root, this.backend.folder ?? join(this.root, ".cairn"), () => schedule(quietMs));
    schedule(0);
  }

  async close(): Promise<void> {
    this.#closing.abort(new CairnError("invalid_input", "The index has been closed. Open it again to use it."));
    clearTimeout(this.#background);
    this.#watcher?.close();
    await Promise.all([this.#refreshes.settled(), this.#embeddings.settled()]);
    await this.#readers.close();
    await this.backend.close();
  }

  async #withRecovery<Result>(task: TaskOptions, work: () => Promise<Result>): Promise<Result> {
    this.#closing.signal.throwIfAborted();
    for (const notice of this.openingNotices.splice(0)) notify(task, notice);
    try {
      const signal = AbortSignal.any([this.#closing.signal, ...(task.signal ? [task.signal] : [])]);
      const rebuild = () => this.#refresh({ ...task, force: true });
      return await withRecovery(this.backend, { ...task, signal, root: this.root, rebuild }, work);
    } catch (error) {
      throw this.backend.explain(error);
    }
  }

  #refresh({ force, maxWaitMs, retryBefore, ...task }: RefreshOptions): Promise<void> {
    const work = async (run: TaskOptions) => {
      const signal = this.#closing.signal;
      signal.throwIfAborted();
      const watcher = this.#watcher;
      if (!force && !retryBefore && (await watcher?.provesCurrent()) && (await this.#isAsRefreshed())) return;
      try {
        await watcher?.arm();
        const options = { ...run, force, maxWaitMs, retryBefore, signal };
        const { disk, head } = await refresh(this.backend, this.options, options);
        this.#refreshed = head;
        watcher?.cover(disk.keys());
      } catch (error) {
        watcher?.distrust();
        throw error;
      }
    };
    return this.#refreshes.join(`${force} ${maxWaitMs} ${retryBefore !== undefined}`, work, task);
  }

  /** The index may have been deleted, restored or rebuilt by another version, with no change to any source file. */
  async #isAsRefreshed(): Promise<boolean> {
    return versionOf(await this.backend.snapshot(readHead)) === versionOf(this.#refreshed);
  }

  /** Refreshes. When that cannot be done now, gives the reason, so that an older generation can be read instead. */
  async #catchUp(task: TaskOptions, waitMs: number | undefined): Promise<CairnError | undefined> {
    const deadline = waitMs === undefined ? undefined : AbortSignal.timeout(waitMs);
    const signal = AbortSignal.any([deadline, task.signal].filter((given) => given !== undefined));
    const before = await this.backend.database();
    try {
      await this.#refresh({ ...task, signal, maxWaitMs });
      return undefined;
    } catch (error) {
      task.signal?.throwIfAborted();
      if (deadline?.aborted && error === deadline.reason) {
        return new CairnError("index_busy", `The index is still being built${describeProgress(this.#refreshes)}.`);
      }
      if (isInconsistency(error) || this.backend.isDamage?.(error)) throw error;
      // Starting again on the new file is better than reading an older generation from it.
      if ((await this.backend.database()) !== before) throw new Replaced("The index");
      const explained = this.backend.explain(error);
      if (explained instanceof CairnError && /^(index_busy|storage_failed)$/.test(explained.code)) return explained;
      throw error;
    }
  }

  #withSnapshot<Result>(
    use: (snapshot: Snapshot) => Promise<Result>,
    parts: Pick<SnapshotParts, "notices"> & Partial<SnapshotParts> & { behind?: CairnError },
  ): Promise<Result> {
    const refreshed = this.backend.readOnly || parts.behind ? undefined : this.#refreshed;
    const writeStamp = this.backend.writeStamp?.();
    return this.backend.snapshot(async (database) => {
      const { behind, notices, embedder, ignoredClones = () => this.#ignoredClones() } = parts;
      const head = await readHead(database);
      if (refreshed && !(head && descendsFrom(head, refreshed))) throw new Replaced("The index");
      if (behind && !canBeServed(head, this.options.fingerprint)) throw behind;
      if (!head) {
        const advice = { purpose: "build the index", operation: "index" };
        throw new CairnError("not_found", "Nothing has been indexed here yet.", { advice });
      }
      // Counting the rows is a large part of a quick query, and they stay as they are until somebody writes.
      const state = writeStamp && `${versionOf(head)} ${writeStamp}`;
      if (!state || state !== this.#checked) await requireConsistent(database, head);
      this.#checked = state;
      if (behind) notices.push(olderGenerationNotice(head, behind));
      if (this.backend.readOnly) notices.push(...sharedIndexNotices(head));
      const watcher = () => this.#watcher?.status;
      return use(createSnapshot({ database, head, readers: this.#readers, embedder, notices, ignoredClones, watcher }));
    });
  }

  async #ignoredClones(): Promise<string[]> {
    if (this.backend.readOnly) return [];
    const included = this.options.include?.length ? compileRules(this.options.include) : undefined;
    return (await findIgnoredClones(this.root)).filter((path) => !included?.ignores(`${path}/`));
  }
}
