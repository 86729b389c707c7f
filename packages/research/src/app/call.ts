// One call of an operation: its input is checked, it runs once, and what it read and noticed goes into its outcome.
import {
  type CairnEvent,
  escapeLineBreaks,
  estimateTokens,
  type Notice,
  type TaskOptions,
  type Wording,
  withAdvice,
} from "@x/common";
import type { OperationContext } from "../commands/context";
import type { Operation, Provenance } from "../commands/operation";
import { overrunNotice } from "../commands/paging";
import { rootRelative } from "../commands/paths";
import { parseInput } from "../config/issues";
import type { Document } from "../document/types";
import { fitPage } from "./budget";
import { withNearestFiles } from "./nearest-files";
import { withPrintableNames } from "./printable-names";
import { streamWithin } from "./stream";
import { wordedError, wordedListener } from "./wording";

export interface CallOptions extends TaskOptions {
  /** How long to wait for an update of the index before answering from the last generation. */
  waitMs?: number;
  /** The most tokens that the text and the notices may take. A page of results is shortened to fit. */
  maxTokens?: number;
  /** Words this call's advice, in place of the codebase's wording. */
  wording?: Wording;
}

/** A finished call. */
export interface Outcome {
  /** JSON data with its provenance, or rows. */
  result: object;
  /** Each notice's message, followed by its advice. */
  notices: string[];
  failed: boolean;
  render(): string;
  /** What `render` gives, as sections, when the operation answers with a document. */
  document?: Document;
}

/** The part of the context that all calls of a session share. */
export type SharedContext = Pick<OperationContext, "root" | "cwd" | "settings" | "index" | "model" | "resource">;

type WordedCall = CallOptions & { wording: Wording };

interface CallRecord {
  notices: Notice[];
  source?: Pick<Provenance, "generation" | "commit">;
  document?: Document;
}

/** The context of one call, and the record that it keeps. */
function startCall(shared: SharedContext, { signal, waitMs, wording, ...options }: WordedCall) {
  const record: CallRecord = { notices: [] };
  const pathsNamed = new Set<string>();
  const listener = wordedListener(options.onEvent, wording);
  const onEvent = (given: CairnEvent) => {
    if (signal?.aborted) return;
    // A notice may name a file, and a name may hold a line feed.
    const event = given.type === "notice" ? { ...given, message: escapeLineBreaks(given.message) } : given;
    if (event.type === "notice") {
      const { code = "other", message, advice } = event;
      // One code can be reported about several things, such as two unreadable notes, and each of them is kept.
      if (record.notices.some((known) => known.code === code && known.message === message)) return;
      record.notices.push({ code, message, ...(advice && { advice }) });
    }
    listener?.(event);
  };
  const context: OperationContext = {
    ...shared,
    config: shared.settings.config,
    trusted: shared.settings.trusted,
    signal,
    onEvent,
    wording,
    notice: (notice) => onEvent({ type: "notice", ...notice }),
    offerDocument(document) {
      record.document = document;
    },
    path(spelling) {
      const path = rootRelative(spelling, shared);
      pathsNamed.add(path);
      return path;
    },
    async *stream(produce) {
      // Rows are read after the call has returned, so their failures are worded here.
      try {
        yield* streamWithin(context.read, produce);
      } catch (error) {
        throw wordedError(error, wording);
      }
    },
    read: async (use, { vectors } = {}) =>
      (await shared.index()).read(
        async (snapshot) => {
          record.source = { generation: snapshot.generation, commit: snapshot.commit };
          snapshot.noticeDetails?.forEach(context.notice);
          try {
            return await use(snapshot);
          } catch (error) {
            throw await withNearestFiles(error, snapshot, pathsNamed);
          }
        },
        { signal, onEvent, waitMs, vectors },
      ),
  };
  return { context, record };
}

export async function runOperation(
  shared: SharedContext,
  operation: Operation,
  given: unknown,
  options: WordedCall,
): Promise<Outcome> {
  const { signal, maxTokens, wording } = options;
  signal?.throwIfAborted();
  const input = parseInput(operation.input, given);
  const implementation = await operation.load();
  const { context, record } = startCall(shared, options);
  shared.settings.notices.forEach(context.notice);
  const whole = await implementation.run(context, input);
  const overrun = overrunNotice(input, whole);
  if (overrun) context.notice(overrun);

  const notices = record.notices.map((notice) => withAdvice(notice, wording));
  const render = (page: object) =>
    implementation.render?.(withPrintableNames(page), input, wording) ?? JSON.stringify(page, null, 2);
  const budget = maxTokens && maxTokens - estimateTokens(notices.join("\n"));
  const data = budget === undefined ? whole : fitPage(whole, implementation, { input, budget, render });
  const details = notices.length > 0 ? { noticeDetails: [...record.notices] } : {};
  const provenance: Provenance = { notices, ...details, ...record.source };
  return {
    result: operation.format === "rows" ? data : { ...data, ...provenance },
    notices,
    failed: implementation.failed?.(data) ?? false,
    render: () => render(data),
    document: record.document,
  };
}
