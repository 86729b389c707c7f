import { type CairnEvent, type TaskOptions, unlessAborted } from "@x/common";

/**
 * Work that many callers need and that runs one at a time. A run that began before a call may have missed what the
 * caller just did, so callers share the next run instead. Every caller that is waiting receives its events.
 */
export class SharedRun {
  readonly #listeners = new Set<TaskOptions>();
  #last: Promise<unknown> = Promise.resolve();
  readonly #queued = new Map<string, Promise<void>>();
  /** The latest progress of the run under way. */
  progress: Extract<CairnEvent, { type: "progress" }> | undefined;

  /** Callers with the same `kind` share a run. A caller's signal ends its wait, not the run. */
  async join(
    kind: string,
    work: (task: TaskOptions) => Promise<void>,
    { signal, onEvent }: TaskOptions,
  ): Promise<void> {
    const listener = { onEvent };
    this.#listeners.add(listener);
    try {
      await unlessAborted(this.#queued.get(kind) ?? this.#enqueue(kind, work), signal);
    } finally {
      this.#listeners.delete(listener);
    }
  }

  async settled(): Promise<void> {
    await this.#last;
  }

  #enqueue(kind: string, work: (task: TaskOptions) => Promise<void>): Promise<void> {
    const onEvent = (event: CairnEvent) => {
      if (event.type === "progress") this.progress = event;
      for (const listener of this.#listeners) listener.onEvent?.(event);
    };
    const run = this.#last.then(() => {
      this.#queued.delete(kind);
      this.progress = undefined;
      return work({ onEvent });
    });
    this.#queued.set(kind, run);
    this.#last = run.catch(() => {});
    return run;
  }
}
