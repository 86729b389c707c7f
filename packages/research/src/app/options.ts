import { type CairnEvent, notify, unknownOptions, type Wording } from "@x/common";
import type { Config } from "../config/schema";
import type { HostServices } from "../config/services";
import type { Setting } from "../config/trust";
import { checkFields, hasMethod, kinds } from "./arguments";

/** How to open a codebase. Whatever is left out comes from the configuration files and the environment. */
export interface CodebaseOptions extends HostServices {
  /** The folder to answer about. By default, the repository around the working folder. */
  root?: string;
  /** Settings as in `.cairn.json`. They are the strongest layer. */
  config?: Config;
  /** Whether the repository's own risky settings apply. By default, what the user decided with `cairn trust`. */
  trusted?: boolean;
  /** The variables that settings and the user's configuration folder are read from. By default, `process.env`. */
  env?: Record<string, string | undefined>;
  /** Receives the progress and notices of every call that has no listener of its own. */
  onEvent?: (event: CairnEvent) => void;
  /** Where the search for a root starts, and what file arguments are relative to. By default, the root if it is given. */
  cwd?: string;
  /** Settings as a person types them, each as `block.key=value`. They are as strong as `config`. */
  assignments?: readonly string[];
  /** Asks the user about a repository's risky settings that they have not decided on. The answer is recorded. */
  askTrust?(file: string, settings: readonly Setting[]): Promise<boolean>;
  /**
   * Words the next steps in notices, errors and answers. By default they name the methods of a codebase, and with
   * `"tools"` the tools of `createTools`.
   */
  wording?: Wording | "tools";
}

export function checkOptions(options: CodebaseOptions): void {
  const model = [
    "an AI SDK language model",
    (value: unknown) => typeof value === "string" || hasMethod("doGenerate")[1](value),
  ] as const;
  const fields = {
    root: kinds.string,
    config: kinds.object,
    model,
    utilityModel: model,
    embedder: hasMethod("embed"),
    reranker: hasMethod("rerank"),
    grammars: kinds.objects,
    frameworks: kinds.objects,
    trusted: kinds.boolean,
    env: kinds.object,
    onEvent: kinds.function,
    cwd: kinds.string,
    assignments: kinds.strings,
    askTrust: kinds.function,
    wording: ['a function or "tools"', (value: unknown) => value === "tools" || typeof value === "function"],
  } as const;
  checkFields("options", options, fields);
  for (const notice of unknownOptions("openCodebase", options, Object.keys(fields))) notify(options, notice);
}
