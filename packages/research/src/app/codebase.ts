import type { TaskOptions } from "@x/common";
import type * as z from "zod";
import { operations } from "../commands/list";
import type { Operation, Provenance } from "../commands/operation";
import type { CodebaseOptions } from "./options";
import { openSession } from "./session";

type Operations = typeof operations;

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
  const { run, root, watch, close } = await openSession(options);
  const methods = Object.entries<Operation>(operations).map(([name, operation]) => [
    name,
    async (input: unknown, task?: TaskOptions) => (await run(operation, input, task)).result,
  ]);
  return { ...(Object.fromEntries(methods) as Methods), root, watch, close };
}
