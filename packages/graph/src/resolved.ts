import type { EdgeKind, EdgeState, EntryPoint, GraphSymbol } from "./types";

/** An edge as resolution finds it and storage keeps it. Its ends are symbol ids, so moving a target changes nothing. */
export interface ResolvedEdge {
  kind: EdgeKind;
  state: EdgeState;
  /** The innermost symbol around the site; the file's own symbol at the top level. */
  source: number;
  /** The name token as written, and its line. */
  name: string;
  line: number;
  target?: number;
  /** What an ambiguous site may mean, or the definitions behind a prototype. */
  candidates?: number[];
  /** There are more candidates than are listed: any method of this name may be meant. */
  moreCandidates?: boolean;
  /** A call that names its method outright, as `super.close()` does, so that no override runs in its place. */
  exact?: boolean;
  /** For an import from outside the repository, the module as written. */
  module?: string;
  /** An import of a whole folder. Its target is one file there, which only stands for the others. */
  wholeFolder?: boolean;
  /** Why the site is ambiguous. With `limit`, it took more work than resolution allows. */
  doubt?: "receiver" | "several" | "value" | "limit";
  /** A reference that uses a function as a value, so that it may be called from elsewhere. */
  asValue?: boolean;
  /** The key of an object literal, which gives a member its value and runs nothing. */
  isKey?: boolean;
  /** For a call of a method that a type of ours inherits from outside the repository, that type. */
  receiverType?: number;
  /** How a framework wires it. */
  via?: string;
}

/** An entry point as storage keeps it, with the id of its handler. */
export interface ResolvedEntry extends Omit<EntryPoint, "path" | "handler"> {
  handler?: number;
}

/**
 * All that the graph holds of one file. A method that overrides or satisfies another has an `implements` edge to it,
 * as its type has to the supertype. `defines` edges run from an owner to its members.
 */
export interface ResolvedFile {
  path: string;
  language: string;
  /** The first is the file itself. */
  symbols: GraphSymbol[];
  edges: ResolvedEdge[];
  entries?: ResolvedEntry[];
  /** Regions that did not parse, each with the identifiers written in it. With `failure`, the fault is Cairn's. */
  damaged: { startLine: number; endLine: number; names: string[]; failure?: string }[];
}
