import { setImmediate } from "node:timers/promises";
import { estimateTokens, inBatches, messageOf, notify } from "@x/common";
import type { Database } from "@x/storage/sql";
import { coverageIn, saveTally } from "./coverage";
import { type Input, Sender } from "./sender";
import { currentSpace } from "./spaces";
import type { EmbedOptions, EmbedResult } from "./types";
import { VectorWriter } from "./writer";

const textsPerRead = 1024;
const tokensWorthANotice = 100_000;

const counted = (count: number, noun: string) => `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;

async function* readInputs(ordinals: readonly number[], { keys, texts, signal }: EmbedOptions) {
  for (const window of inBatches(ordinals, textsPerRead)) {
    signal?.throwIfAborted();
    const read = await texts(window);
    yield window.flatMap((ordinal, at): Input[] => {
      const text = read[at];
      // Several services refuse a blank text.
      return text === undefined ? [] : [{ key: keys[ordinal] ?? 0, text: /\S/.test(text) ? text : "(blank)" }];
    });
  }
}

async function* batchesOf(ordinals: readonly number[], options: EmbedOptions, sender: Sender) {
  const { inputsPerBatch, tokensPerBatch, tokensPerInput } = options.embedder.limits;
  // Counting tokens reads every character, so it is left out when no batch could be over the limit.
  const mayOverflow = inputsPerBatch * tokensPerInput > tokensPerBatch;
  let batch: Input[] = [];
  let tokens = 0;
  for await (const inputs of readInputs(ordinals, options)) {
    for (const input of inputs) {
      const cost = mayOverflow ? Math.min(estimateTokens(input.text), tokensPerInput) : 0;
      if (batch.length >= sender.batchSize || (batch.length > 0 && tokens + cost > tokensPerBatch)) {
        yield batch;
        [batch, tokens] = [[], 0];
      }
      batch.push(input);
      tokens += cost;
    }
  }
  if (batch.length > 0) yield batch;
}

/** Says how much text is about to leave the machine, when that is a lot. */
async function announceCost(ordinals: readonly number[], options: EmbedOptions): Promise<void> {
  const { embedder, onEvent } = options;
  if (embedder.local || !onEvent) return;
  let tokens = 0;
  for await (const inputs of readInputs(ordinals, options)) {
    for (const { text } of inputs) tokens += estimateTokens(text);
  }
  if (tokens < tokensWorthANotice) return;
  const amount = `${counted(ordinals.length, "chunk")}, about ${counted(Number(tokens.toPrecision(2)), "token")}`;
  notify(options, {
    code: "embedding_cost",
    message: `Sending ${amount}, to ${embedder.id}. Stopping loses no finished batch.`,
  });
}

function reportLosses({ shortened, refused, lastRefusal }: Sender, options: EmbedOptions): void {
  const { embedder } = options;
  if (shortened > 0)
    notify(options, {
      code: "chunks_shortened",
      message: `${embedder.id} accepted only the beginning of ${counted(shortened, "long chunk")}.`,
    });
  if (refused > 0) {
    const chunks = counted(refused, "chunk");
    notify(options, {
      code: "chunks_refused",
      message: `${embedder.id} refused ${chunks}, which only keyword search will find: ${messageOf(lastRefusal)}`,
    });
  }
}

/** Embeds the chunks' texts in as many lanes as the embedder allows, and stores each batch as it arrives. */
async function drain(writer: VectorWriter, ordinals: readonly number[], options: EmbedOptions) {
  const { embedder, signal, onEvent } = options;
  const failed = new AbortController();
  const stop = signal ? AbortSignal.any([signal, failed.signal]) : failed.signal;
  let added = 0;
  const report = () =>
    onEvent?.({ type: "progress", code: "embedding", step: "Embedding", done: added, total: ordinals.length });
  const store = async (inputs: readonly Input[], vectors: Float32Array[]) => {
    const keys = inputs.map(({ key }) => key);
    await writer.write(keys, vectors);
    added += keys.length;
    report();
  };
  const sender = new Sender({ embedder, signal, onEvent, stop, store, retries: options.ifAtMost === undefined });
  const batches = batchesOf(ordinals, options, sender);
  const lane = async () => {
    for await (const batch of batches) {
      await sender.send(batch);
      // A local embedder may never wait for anything, and queries need their turn.
      await setImmediate();
    }
  };
  report();
  const lanes = Array.from({ length: Math.max(1, embedder.limits.concurrency) }, lane);
  await Promise.all(lanes.map((running) => running.catch((error: unknown) => failed.abort(error))));
  stop.throwIfAborted();
  return { added, sender };
}

/** If another process has added or removed vectors meanwhile, `stored` is not their number, and the tally is ignored. */
async function tallyAsComplete(database: Database, { embedder, segments = [] }: EmbedOptions, stored: number) {
  const space = await currentSpace(database, embedder.id);
  if (space) await saveTally(database, space, { stored, complete: segments.map(({ token }) => token) });
}

/**
 * Embeds the texts that have no vector yet. The queue is what storage lacks, so a stopped run resumes by itself.
 * It takes no lock: two processes that run it at once may both embed a text, which harms nothing.
 */
export async function embedMissing(database: Database, options: EmbedOptions): Promise<EmbedResult> {
  const { embedder, keys, ifAtMost = Number.POSITIVE_INFINITY } = options;
  const space = await currentSpace(database, embedder.id);
  const coverage = await coverageIn(database, space, options);
  const { embedded, missing } = coverage;
  if (space) await saveTally(database, space, coverage);
  const ordinals = options.recheck && missing.length === 0 && embedded > 0 ? [keys.findIndex(Boolean)] : missing;
  if (ordinals.length === 0 || ordinals.length > ifAtMost) return { added: 0, missing: missing.length };

  const writer = new VectorWriter(database, embedder.id);
  const embed = async (some: readonly number[]) => {
    await announceCost(some, options);
    const { added, sender } = await drain(writer, some, options);
    if (sender.refused > 0 && added + embedded === 0) throw sender.refusalError();
    reportLosses(sender, options);
    return { added, missing: some.length - added };
  };
  const first = await embed(ordinals);
  if (!space || !writer.space || writer.space.width === space.width) {
    if (first.added === missing.length) await tallyAsComplete(database, options, coverage.stored + first.added);
    return missing.length === 0 ? { added: 0, missing: 0 } : first;
  }

  const widths = `${writer.space.width} dimensions, not ${space.width}`;
  notify(options, {
    code: "vector_width_changed",
    message: `${embedder.id} now gives ${widths}, so every chunk is embedded again.`,
  });
  const rest = (await coverageIn(database, await currentSpace(database, embedder.id), options)).missing;
  if (rest.length > ifAtMost) return { added: first.added, missing: rest.length };
  const second = await embed(rest);
  return { added: first.added + second.added, missing: second.missing };
}
