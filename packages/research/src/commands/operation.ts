import type { Notice, Wording } from "@x/common";
import type { z } from "zod";
import type { OperationContext } from "./context";

/** What an operation does. It is loaded on first use, so that describing an operation costs nothing. */
export interface Implementation<Input, Result> {
  /** Returns JSON data: an object, or rows that the command line prints as JSON Lines. */
  run(context: OperationContext, input: Input): Promise<Result> | Result;
  /** The result as text for people and agents, with no colour. The apps add notices and the next page's cursor. */
  render?(result: Result, input: Input, wording: Wording): string;
  /** For a paged result, the field that holds the page's items. A token budget then drops items from its end. */
  pageField?: string;
  /** In place of `pageField`, for a page of several lists: the result as it would be with a limit of `count`. */
  shorten?(result: Result, count: number, input: Input): Result;
  /** Whether a check found problems, so that the command line prints the result and exits with status 1. */
  failed?(result: Result): boolean;
}

/** The description of one thing that Cairn can do. Its flags, method and reference page all come from this. */
export interface Command<Schema extends z.ZodObject = z.ZodObject> {
  /** The words of the command: `search`, `memory add`. */
  command: string;
  /** One line, with no full stop. */
  summary: string;
  /** The heading that lists it in help. */
  group: "Ask" | "Navigate" | "Remember" | "Maintain";
  /** Command lines, without the leading `cairn`. */
  examples: readonly string[];
  /**
   * A flat object of strings, numbers, booleans, enums and arrays of strings, each with a description.
   * `multiHop` becomes `--multi-hop`, a boolean that is true by default becomes `--no-name`, and an array is a
   * repeatable flag. `.meta({ flag, value })` renames a flag and its placeholder. Describe a boolean by what true
   * does, starting with a verb, since the help for `--no-name` puts "Do not" before it.
   */
  input: Schema;
  /** The fields that the command line takes by position, in order. Only the last may be an array. */
  positionals?: readonly string[];
  /** The field that the command line reads from standard input when it is given as `-`. */
  standardInput?: string;
  /** How a terminal shows the rendering. `rows` are always JSON Lines. The default is `text`. */
  format?: "text" | "markdown" | "rows";
}

/** A command with its code. */
export interface Operation<Schema extends z.ZodObject = z.ZodObject, Result extends object = object>
  extends Command<Schema> {
  load(): Promise<Implementation<z.output<Schema>, Result>>;
}

/** Infers an operation's input and result. */
export const defineOperation = <Schema extends z.ZodObject, Result extends object>(
  operation: Operation<Schema, Result> & { positionals?: readonly (keyof Schema["shape"])[] },
): Operation<Schema, Result> => operation;

/** What every answer says about itself. */
export interface Provenance {
  /** What the user should know: an older generation, files that were not searched, a setting that was ignored. */
  notices: string[];
  /** The same notices as data, in the same order. Absent when there are none. */
  noticeDetails?: Notice[];
  /** The generation of the index that was read. */
  generation?: number;
  /** The commit that was checked out when that generation was built. */
  commit?: string;
}
