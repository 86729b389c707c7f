import { setTimeout } from "node:timers/promises";
import { CairnError, codeOf, inBatches, messageOf, type TaskOptions } from "@x/common";
import type { Embedder } from "../types";

export interface Input {
  key: number;
  text: string;
}

export interface SenderOptions extends TaskOptions {
  embedder: Embedder;
  /** Whether a busy or failing service is tried again. */
  retries: boolean;
  /** Ends the waits between requests. Requests under way finish, since they are paid for. */
  stop: AbortSignal;
  store(inputs: readonly Input[], vectors: Float32Array[]): Promise<void>;
}

const attemptsWhenBusy = 10;
const attemptsWhenFailing = 3;
const longestBackOffMs = 60_000;
const longestWaitMs = 600_000;
/** A text that is refused even at this length is not too long, so it is given up. */
const shortestText = 64;
const refusalsInARow = 8;
/** After this many full batches in a row, a lowered batch size is raised a little. */
const successesBeforeGrowth = 16;

const firstHalf = (text: string) => text.slice(0, text.length / 2).replace(/[\uD800-\uDBFF]$/, "");

/** Gets batches accepted by one service: it learns the batch size that works, and waits when told to. */
export class Sender {
  /** The most inputs to put in a batch, as far as is known. */
  batchSize: number;
  shortened = 0;
  refused = 0;
  lastRefusal: unknown;
  #hasWorked = false;
  #successes = 0;
  #refusals = 0;
  #notBefore = 0;

  constructor(private readonly options: SenderOptions) {
    this.batchSize = Math.max(1, options.embedder.limits.inputsPerBatch);
  }

  /** Resolves to whether every text was accepted whole. */
  async send(batch: readonly Input[]): Promise<boolean> {
    if (batch.length > this.batchSize) return this.#sendInParts(batch, this.batchSize);
    if (await this.#trySend(batch)) return true;
    const [only] = batch;
    if (only && batch.length === 1) {
      await this.#sendShortened(only);
      return false;
    }
    const half = Math.ceil(batch.length / 2);
    const whole = await this.#sendInParts(batch, half);
    // No single text was to blame, so the size was.
    if (whole) [this.batchSize, this.#successes] = [Math.min(this.batchSize, half), 0];
    return whole;
  }

  async #sendInParts(batch: readonly Input[], size: number): Promise<boolean> {
    let whole = true;
    for (const part of inBatches(batch, size)) whole = (await this.send(part)) && whole;
    return whole;
  }

  async #sendShortened({ key, text }: Input): Promise<void> {
    for (let rest = firstHalf(text); rest.length * 2 > shortestText; rest = firstHalf(rest)) {
      if (await this.#trySend([{ key, text: rest }])) {
        this.shortened++;
        return;
      }
    }
    this.refused++;
    if (++this.#refusals >= refusalsInARow) throw this.refusalError();
  }

  refusalError(): CairnError {
    const { id } = this.options.embedder;
    const message = `${id} refuses even one short text at a time. Check the embedding settings. It said: `;
    return new CairnError("provider_failed", message + messageOf(this.lastRefusal), { cause: this.lastRefusal });
  }

  /** Stores the batch's vectors, or resolves to false when the service rejects the input. */
  async #trySend(batch: readonly Input[]): Promise<boolean> {
    const vectors = await this.#request(batch.map(({ text }) => text));
    if (!vectors) return false;
    await this.options.store(batch, vectors);
    [this.#hasWorked, this.#refusals] = [true, 0];
    if (batch.length === this.batchSize && ++this.#successes % successesBeforeGrowth === 0) {
      this.batchSize = Math.min(this.options.embedder.limits.inputsPerBatch, Math.ceil(this.batchSize * 1.25));
    }
    return true;
  }

  async #request(texts: string[]): Promise<Float32Array[] | undefined> {
    const { embedder, signal, onEvent, stop } = this.options;
    for (let attempt = 1; ; attempt++) {
      stop.throwIfAborted();
      while (performance.now() < this.#notBefore) {
        await setTimeout(this.#notBefore - performance.now(), undefined, { signal: stop });
      }
      try {
        return await embedder.embed(texts, { kind: "document", signal, onEvent });
      } catch (error) {
        if (codeOf(error) === "provider_rejected_input") {
          this.lastRefusal = error;
          return undefined;
        }
        if (!this.#mayRetry(error, attempt)) throw error;
        this.#backOff(error, attempt);
      }
    }
  }

  /** A failure before any success is taken for a wrong setting, which waiting would not cure. */
  #mayRetry(error: unknown, attempt: number): error is CairnError {
    if (!this.options.retries || !(error instanceof CairnError)) return false;
    if (error.code === "provider_rate_limited") {
      return attempt < attemptsWhenBusy && (error.retryAfterMs ?? 0) <= longestWaitMs;
    }
    const mayPass = error.code === "provider_failed" || error.code === "timed_out";
    return mayPass && this.#hasWorked && attempt < attemptsWhenFailing;
  }

  /** Every lane waits, not only the one that was turned away. */
  #backOff({ retryAfterMs }: CairnError, attempt: number): void {
    const waitMs = retryAfterMs ?? Math.min(longestBackOffMs, 500 * 2 ** (attempt - 1));
    this.#notBefore = Math.max(this.#notBefore, performance.now() + waitMs);
    const step = `Waiting ${Math.ceil(waitMs / 1000)} s for ${this.options.embedder.id}`;
    this.options.onEvent?.({ type: "progress", code: "waiting_for_provider", step });
  }
}
