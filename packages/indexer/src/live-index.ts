import { join } from "node:path";
import { CairnError, messageOf, type TaskOptions } from "@x/common";
import type { Backend } from "./backend";
import { compileRules } from "./discovery/ignore-rules";
import { findIgnoredClones } from "./discovery/ignored-clones";
import { Embeddings } from "./embeddings";
import { noteCommit, type RefreshOptions, refresh } from "./freshness/refresh";
import { SharedRun } from "./freshness/shared-run";
import { Watcher } from "./freshness/watcher";
import type { Recipe } from "./generations/build";
import { type Head, readHead } from "./generations/head";
import { isFromThisVersion } from "./generations/stores";
import type { IndexOptions } from "./options";
import { Readers } from "./readers";
import { withRecovery } from "./recovery";
import { createSnapshot, type SnapshotParts } from "./snapshot";
import type { CodeIndex, IndexStatus, ReadOptions, Snapshot } from "./types";

/** How long a query waits for another process's update before it reads the older generation. */
const patienceMs = 15_000;
/** A burst of edits, such as a checkout, should cost one update. */
const quietMs = 300;

const describeProgress = ({ progress }: SharedRun) =>
  progress ? ` (${progress.step}${progress.total ? `: ${progress.done ?? 0} of ${progress.total}` : ""})` : "";

function sharedIndexNotices({ commit, generation, fingerprint }: Head): string[] {
  const version = commit ? `commit ${commit.slice(0, 12)}` : `generation ${generation}`;
  const skew = "Another version of Cairn built it, so answers may be incomplete. Run the same version here.";
  const source = `This answer is from the shared index at ${version}, not from local files.`;
  return isFromThisVersion(fingerprint) ? [source] : [source, skew];
}

/** Ties the parts together: refreshes before each read, recovers from damage, and works in the background. */
export class LiveIndex implements CodeIndex {
  readonly root: string;
  readonly #closing = new AbortController();
  readonly #refreshes = new SharedRun();
  readonly #readers: Readers;
  readonly #embeddings: Embeddings;
  #watcher: Watcher | undefined;
  #background: NodeJS.Timeout | undefined;

  constructor(
    private readonly backend: Backend,
    private readonly options: IndexOptions & Recipe,
    /** Told to the first caller. */
    private readonly openingNotices: string[],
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
    const clones = this.#ignoredClones();
    return this.#guarded(task, async () => {
      await this.#refresh({ ...task, force });
      await noteCommit(this.backend, this.root);
      if (embeddings) await this.#embeddings.complete(task, { retry: true, recheck: force });
      return this.#lend((snapshot) => snapshot.status(), { notices: [], ignoredClones: () => clones });
    });
  }

  read<Result>(use: (snapshot: Snapshot) => Promise<Result>, options: ReadOptions = {}): Promise<Result> {
    const { vectors, waitMs, ...task } = options;
    return this.#guarded(task, async () => {
      const behind = this.backend.readOnly ? undefined : await this.#catchUp(task, waitMs);
      const notices: string[] = [];
      const embedder = vectors ? await this.#embeddings.forQuery(task, notices) : undefined;
      return this.#lend(use, { notices, embedder, behind });
    });
  }

  watch({ embeddings = true, ...task }: Parameters<CodeIndex["watch"]>[0] = {}): void {
    if (this.backend.readOnly || this.#background) return;
    const catchUp = () =>
      this.#guarded(task, async () => {
        await this.#refresh(task);
        if (embeddings) await this.#embeddings.complete(task, { retry: false });
      }).catch((error) => {
        if (this.#closing.signal.aborted || task.signal?.aborted) return;
        task.onEvent?.({ type: "notice", message: messageOf(error) });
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

  async #guarded<Result>(task: TaskOptions, work: () => Promise<Result>): Promise<Result> {
    this.#closing.signal.throwIfAborted();
    for (const message of this.openingNotices.splice(0)) task.onEvent?.({ type: "notice", message });
    try {
      return await withRecovery(this.backend, task, work);
    } catch (error) {
      throw this.backend.explain(error);
    }
  }

  #refresh({ force, patienceMs, ...task }: RefreshOptions): Promise<void> {
    const work = async (run: TaskOptions) => {
      const signal = this.#closing.signal;
      signal.throwIfAborted();
      const watcher = this.#watcher;
      if (!force && (await watcher?.provesCurrent()) && (await this.#isUsable())) return;
      try {
        await watcher?.arm();
        const disk = await refresh(this.backend, this.options, { ...run, force, patienceMs, signal });
        watcher?.cover(disk.keys());
      } catch (error) {
        watcher?.distrust();
        throw error;
      }
    };
    return this.#refreshes.join(`${force} ${patienceMs}`, work, task);
  }

  /** The index may have been deleted, or rebuilt by another version, with no change to any source file. */
  async #isUsable(): Promise<boolean> {
    return (await readHead(await this.backend.database()))?.fingerprint === this.options.fingerprint;
  }

  /** Refreshes. When that cannot be done now, gives the reason, so that an older generation can be read instead. */
  async #catchUp(task: TaskOptions, waitMs: number | undefined): Promise<CairnError | undefined> {
    const deadline = waitMs === undefined ? undefined : AbortSignal.timeout(waitMs);
    const signal = AbortSignal.any([deadline, task.signal].filter((given) => given !== undefined));
    try {
      await this.#refresh({ ...task, signal, patienceMs });
      return undefined;
    } catch (error) {
      task.signal?.throwIfAborted();
      if (deadline?.aborted && error === deadline.reason) {
        return new CairnError("index_busy", `The index is still being built${describeProgress(this.#refreshes)}.`);
      }
      const explained = this.backend.explain(error);
      if (explained instanceof CairnError && /^(index_busy|storage_failed)$/.test(explained.code)) return explained;
      throw error;
    }
  }

  #lend<Result>(
    use: (snapshot: Snapshot) => Promise<Result>,
    parts: Pick<SnapshotParts, "notices"> & Partial<SnapshotParts> & { behind?: CairnError },
  ): Promise<Result> {
    return this.backend.snapshot(async (database) => {
      const { behind, notices, embedder, ignoredClones = () => this.#ignoredClones() } = parts;
      const head = await readHead(database);
      if (behind && head?.fingerprint !== this.options.fingerprint) throw behind;
      if (!head) throw new CairnError("not_found", "Nothing has been indexed here yet. Run `cairn index` first.");
      if (behind) {
        notices.push(
          `This answer is from generation ${head.generation}, which may be older than the disk. ${behind.message}`,
        );
      }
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
