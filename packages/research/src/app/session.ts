import { isDeepStrictEqual } from "node:util";
import { memoize, type TaskOptions, unlessAborted } from "@x/common";
import type { CodeIndex } from "@x/indexer";
import type { Operation } from "../commands/operation";
import { loadConfig } from "../config/load";
import type { ModelRole } from "../config/roles";
import { openConfiguredIndex, openModel } from "../config/services";
import { checkFields, kinds } from "./arguments";
import { type CallOptions, type Outcome, runOperation, type SharedContext } from "./call";
import { type CodebaseOptions, checkOptions } from "./options";
import { openResources } from "./resources";
import { locateRoot, refuseBroadRoot } from "./root";
import { toolWording } from "./tools/wording";
import { libraryWording, withWordedErrors, wordedListener } from "./wording";

const callFields = {
  signal: kinds.signal,
  onEvent: kinds.function,
  waitMs: kinds.amount,
  maxTokens: kinds.amount,
  wording: kinds.function,
};

/** What lies behind a codebase. It runs any operation, also one that a test or benchmark defines. */
export interface Session {
  root: string;
  run(operation: Operation, input: unknown, options?: CallOptions): Promise<Outcome>;
  watch(options?: TaskOptions): Promise<void>;
  /** Whether the configuration files and the user's trust are still as they were when this was opened. */
  isCurrent(): Promise<boolean>;
  /** Aborts the calls that are under way, whose promises then reject. */
  close(): Promise<void>;
}

/** Finds the root and reads the configuration. The index and the models are opened when a call first needs them. */
export async function openSession(options: CodebaseOptions = {}): Promise<Session> {
  checkOptions(options);
  const wording = options.wording === "tools" ? toolWording() : (options.wording ?? libraryWording);
  const location = await withWordedErrors(wording, () => locateRoot(options));
  const { root, cwd } = location;
  const env = options.env ?? process.env;
  const load = () => withWordedErrors(wording, () => loadConfig({ ...options, root, cwd, env }));
  const settings = await load();
  const { config } = settings;
  const resources = openResources();
  const openIndex = (): Promise<CodeIndex> => {
    if (!(config.database?.url && config.database.read_only)) refuseBroadRoot(location);
    return openConfiguredIndex(root, config, { ...options, onEvent: wordedListener(options.onEvent, wording) });
  };
  const shared: SharedContext = {
    root,
    cwd,
    settings,
    index: () => resources.get("index", openIndex),
    model: memoize((role: ModelRole) => openModel(root, config, options, role)),
    resource: resources.get,
  };
  return {
    root,
    async run(operation, input, call = {}) {
      checkFields("options", call, callFields);
      const signal = AbortSignal.any([resources.closing, ...(call.signal ? [call.signal] : [])]);
      const filled = { ...call, signal, onEvent: call.onEvent ?? options.onEvent, wording: call.wording ?? wording };
      // A host's own model may ignore the signal, and the call must end all the same.
      const work = () => unlessAborted(runOperation(shared, operation, input, filled), resources.closing);
      return withWordedErrors(filled.wording, work);
    },
    async watch(task = {}) {
      checkFields("options", task, callFields);
      const onEvent = wordedListener(task.onEvent ?? options.onEvent, wording);
      await withWordedErrors(wording, async () => (await shared.index()).watch({ signal: task.signal, onEvent }));
    },
    isCurrent: async () => isDeepStrictEqual(await load(), settings),
    close: resources.close,
  };
}
