import { isDeepStrictEqual } from "node:util";
import { memoize, type TaskOptions, unlessAborted, type Wording } from "@x/common";
import type { CodeIndex } from "@x/indexer";
import type { Operation } from "../commands/operation";
import { type LoadOptions, loadConfig } from "../config/load";
import type { ModelRole } from "../config/roles";
import { openConfiguredIndex, openModel } from "../config/services";
import { type CallOptions, type Outcome, runOperation, type SharedContext } from "./call";
import type { CodebaseOptions } from "./options";
import { openResources } from "./resources";
import { locate, refuseBroadRoot } from "./root";
import { libraryWording, withWordedErrors, wordedListener } from "./wording";

export interface SessionOptions extends CodebaseOptions, Pick<LoadOptions, "assignments" | "askTrust"> {
  /** Where the search for a root starts, and what the user's file arguments are relative to. */
  cwd?: string;
  /** Words the advice of notices, errors and answers. By default, it names the methods of a codebase. */
  wording?: Wording;
}

/** An open codebase as the apps see it: any operation, with its rendering. */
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
export async function openSession({ wording = libraryWording, ...options }: SessionOptions = {}): Promise<Session> {
  const location = await withWordedErrors(wording, () => locate(options));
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
    run(operation, input, call = {}) {
      const signal = AbortSignal.any([resources.closing, ...(call.signal ? [call.signal] : [])]);
      const filled = { ...call, signal, onEvent: call.onEvent ?? options.onEvent, wording: call.wording ?? wording };
      // A host's own model may ignore the signal, and the call must end all the same.
      const work = () => unlessAborted(runOperation(shared, operation, input, filled), resources.closing);
      return withWordedErrors(filled.wording, work);
    },
    watch: ({ signal, onEvent = options.onEvent } = {}) =>
      withWordedErrors(wording, async () =>
        (await shared.index()).watch({ signal, onEvent: wordedListener(onEvent, wording) }),
      ),
    isCurrent: async () => isDeepStrictEqual(await load(), settings),
    close: resources.close,
  };
}
