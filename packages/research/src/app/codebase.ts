import { CairnError, type TaskOptions } from "@x/common";
import type * as z from "zod";
import { operations } from "../commands/list";
import type { Command, Operation, Provenance } from "../commands/operation";
import type { CallOptions, Outcome } from "./call";
import type { CodebaseOptions } from "./options";
import { openSession } from "./session";

type Operations = typeof operations;

/** The description of each method of a codebase, from which an app can make its own commands, forms or help. */
export const commands: Readonly<Record<keyof Operations, Command>> = operations;

/** What a method of a codebase takes: `InputOf<"search">`. */
export type InputOf<Name extends keyof Operations> = z.input<Operations[Name]["input"]>;

/** What a method of a codebase gives: the data that `--json` prints, or for an export its rows. */
export type ResultOf<Name extends keyof Operations> =
  Awaited<ReturnType<Awaited<ReturnType<Operations[Name]["load"]>>["run"]>> extends infer Result
    ? Result extends AsyncIterable<unknown>
      ? Result
      : Result & Provenance
    : never;

type Methods = {
  [Name in keyof Operations]: object extends InputOf<Name>
    ? (input?: InputOf<Name>, options?: TaskOptions) => Promise<ResultOf<Name>>
    : (input: InputOf<Name>, options?: TaskOptions) => Promise<ResultOf<Name>>;
};

/** A folder of code, with one method for each command. Every answer follows the files on disk. */
export interface Codebase extends Methods {
  /** Absolute, with links resolved. */
  readonly root: string;
  /** Calls a method by its name, and gives its text and notices as well as its data. */
  run(name: keyof Operations, input?: unknown, options?: CallOptions): Promise<Outcome>;
  /** Whether the configuration files and the user's trust are as they were when this was opened. If not, open it again. */
  isCurrent(): Promise<boolean>;
  /** Keeps the index current in the background until `close`, so that calls need not scan the disk. */
  watch(options?: TaskOptions): Promise<void>;
  /** Closes the index and stops any language server. */
  close(): Promise<void>;
}

/**
 * Opens a folder for questions. Nothing is indexed until the first one.
 *
 * @example
 * const codebase = await openCodebase({ root: "." });
 * const { markdown } = await codebase.research({ question: "How are sessions signed?" });
 * await codebase.close();
 */
export async function openCodebase(options: CodebaseOptions = {}): Promise<Codebase> {
  const session = await openSession(options);
  const byName = new Map<string, Operation>(Object.entries(operations));
  async function run(name: string, input?: unknown, call?: CallOptions): Promise<Outcome> {
    const operation = byName.get(name);
    if (operation) return session.run(operation, input, call);
    throw new CairnError("invalid_input", `Name one of these methods: ${[...byName.keys()].join(", ")}.`, {
      value: name,
    });
  }
  const methods = [...byName.keys()].map((name) => [
    name,
    async (input: unknown, task?: TaskOptions) => (await run(name, input, task)).result,
  ]);
  return { ...(Object.fromEntries(methods) as Methods), ...session, run };
}
