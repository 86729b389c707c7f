import type { SourceRange, TaskOptions } from "@x/common";
import type { Snapshot } from "@x/indexer";
import type { Scope } from "./scope";

/** One thing to look up. */
export interface ReadRequest {
  /** A key of `requestKinds`, such as `read` or `callers`. */
  kind: string;
  /** A name, a place, a pattern or some words, as the kind expects. */
  target: string;
  /** Only this file or folder, which may hold tests, translations or generated code. */
  within?: string;
}

/** What answers one request, before the budget is applied. */
export interface Found {
  /** Code to show. */
  ranges?: SourceRange[];
  /** Lines that say where things are, or why nothing was found. */
  listing?: string[];
  /** The lines of code that the listing quotes, each with the index of its line in the listing. */
  quoted?: (SourceRange & { at: number })[];
  /** The long file or class that the listing outlines. A reader with room for it gets this in place of the listing. */
  whole?: SourceRange[];
  /** The units that the request named, as opposed to those that a file or some lines happen to hold. */
  named?: Unit[];
  /** The request names nothing that exists, and the listing gives what is nearest. */
  missed?: boolean;
}

/** What every kind of request works with. */
export interface ReadContext extends TaskOptions {
  snapshot: Snapshot;
  scope: Scope;
  /** The folder of the codebase, in which git is asked for history. */
  root?: string;
}

/** A named stretch of a file: a symbol of the graph, or a named chunk of a file that has no graph. */
export interface Unit extends SourceRange {
  name: string;
  qualifiedName: string;
  kind: string;
  /** The line of the name. */
  line: number;
}
