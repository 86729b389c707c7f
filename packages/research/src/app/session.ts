import { isDeepStrictEqual } from "node:util";
import type { CairnEvent, TaskOptions } from "@x/common";
import type { CodeIndex } from "@x/indexer";
import type { TextModel } from "@x/providers";
import type { OperationContext } from "../commands/context";
import type { Operation, Provenance } from "../commands/operation";
import { overrunNotice } from "../commands/paging";
import { rootRelative } from "../commands/paths";
import { parseInput } from "../config/issues";
import { type LoadOptions, loadConfig } from "../config/load";
import { openConfiguredIndex, openModel } from "../config/services";
import type { CodebaseOptions } from "./options";
import { lazily, openResources } from "./resources";
import { locate, refuseBroadRoot } from "./root";
import { streamWhileLent } from "./stream";

export interface SessionOptions extends CodebaseOptions, Pick<LoadOptions, "assignments" | "askTrust"> {
  /** Where the search for a root starts, and what the user's file arguments are relative to. */
  cwd?: string;
}

export interface CallOptions extends TaskOptions {
  /** How long to wait for an update of the index before answering from the last generation. */
  waitMs?: number;
}

/** A finished call. */
export interface Outcome {
  /** JSON data with its provenance, or rows. */
  result: object;
  notices: string[];
  failed: boolean;
  render(): string;
}

/** An open codebase as the apps see it: any operation, with its rendering. */
export interface Session {
  root: string;
  run(operation: Operation, input: unknown, options?: CallOptions): Promise<Outcome>;
  watch(options?: TaskOptions): Promise<void>;
  /** Whether the configuration files and the user's trust are still as they were when this was opened. */
  isCurrent(): Promise<boolean>;
  close(): Promise<void>;
}

type Shared = Pick<OperationContext, "root" | "cwd" | "settings" | "index" | "model" | "resource">;

/** The context of one call, and the record that it keeps of what was read and noticed. */
function startCall(shared: Shared, { signal, onEvent: listener, waitMs }: CallOptions) {
  const provenance: Provenance = { notices: [] };
  const onEvent = (event: CairnEvent) => {
    if (signal?.aborted) return;
    if (event.type === "notice" && provenance.notices.includes(event.message)) return;
    if (event.type === "notice") provenance.notices.push(event.message);
    listener?.(event);
  };
  const context: OperationContext = {
    ...shared,
    config: shared.settings.config,
    trusted: shared.settings.trusted,
    signal,
    onEvent,
    notice: (notice) => onEvent({ type: "notice", ...(typeof notice === "string" ? { message: notice } : notice) }),
    path: (spelling) => rootRelative(spelling, shared),
    stream: (produce) => streamWhileLent(context.read, produce),
    read: async (use, { vectors } = {}) =>
      (await shared.index()).read(
        (snapshot) => {
          Object.assign(provenance, { generation: snapshot.generation, commit: snapshot.commit });
          snapshot.notices.forEach(context.notice);
          return use(snapshot);
        },
        { signal, onEvent, waitMs, vectors },
      ),
  };
  return { context, provenance };
}

async function run(shared: Shared, operation: Operation, given: unknown, options: CallOptions): Promise<Outcome> {
  options.signal?.throwIfAborted();
  const input = parseInput(operation.input, given);
  const implementation = await operation.load();
  const { context, provenance } = startCall(shared, options);
  shared.settings.notices.forEach(context.notice);
  const data = await implementation.run(context, input);
  const overrun = overrunNotice(input, data);
  if (overrun) context.notice(overrun);
  return {
    result: operation.format === "rows" ? data : { ...data, ...provenance },
    notices: provenance.notices,
    failed: implementation.failed?.(data) ?? false,
    render: () => implementation.render?.(data, input) ?? JSON.stringify(data, null, 2),
  };
}

/** Finds the root and reads the configuration. The index and the models are opened when a call first needs them. */
export async function openSession(options: SessionOptions = {}): Promise<Session> {
  const place = await locate(options);
  const { root, cwd } = place;
  const load = () => loadConfig({ ...options, root, cwd, env: options.env ?? process.env });
  const settings = await load();
  const resources = openResources();
  const models = lazily<TextModel | undefined>();
  const openIndex = (): Promise<CodeIndex> => {
    if (!(settings.config.database?.url && settings.config.database.read_only)) refuseBroadRoot(place);
    return openConfiguredIndex(root, settings.config, options);
  };
  const shared: Shared = {
    root,
    cwd,
    settings,
    index: () => resources.get("index", openIndex),
    model: (role) => models.get(role, () => openModel(settings.config, options, role)),
    resource: resources.get,
  };
  const withListener = (call: CallOptions = {}) => ({ ...call, onEvent: call.onEvent ?? options.onEvent });
  return {
    root,
    run: (operation, input, call) => run(shared, operation, input, withListener(call)),
    watch: async (task) => (await shared.index()).watch(withListener(task)),
    isCurrent: async () => isDeepStrictEqual(await load(), settings),
    close: resources.close,
  };
}
