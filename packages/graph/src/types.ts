export type EdgeKind = "calls" | "imports" | "implements" | "references" | "defines" | "reexports";

/**
 * `resolved`: one target, proven by scope, imports and types. `ambiguous`: several candidates, an unknown receiver,
 * or a call through a function value. `pending`: the other end is not indexed. `external`: it leaves the repository.
 */
export type EdgeState = "resolved" | "ambiguous" | "pending" | "external";

export type SymbolKind =
  | "file"
  | "module"
  | "class"
  | "interface"
  | "type"
  | "enum"
  | "function"
  | "method"
  | "constructor"
  | "macro"
  | "field"
  | "variable";

export interface GraphSymbol {
  /** A 53-bit hash of the path, the qualified name and the overload. It holds no line number. */
  id: number;
  path: string;
  kind: SymbolKind;
  name: string;
  /** With its owners in the file, joined by dots: `Door.open`. A Go or Rust method has its receiver's type. */
  qualifiedName: string;
  /** The line of the name. */
  line: number;
  startLine: number;
  endLine: number;
  signature?: string;
  /** Declared with no body: a prototype, or an interface's or abstract method. */
  declarationOnly?: boolean;
  /** Test code that lives among the source, as in a Rust `#[cfg(test)]` module. */
  test?: boolean;
}

/** A name written in the source, and what it stands for. */
export interface GraphEdge {
  kind: EdgeKind;
  state: EdgeState;
  /** Where the name is written, and how. */
  path: string;
  line: number;
  name: string;
  /** The innermost symbol around the site; the file's own symbol at the top level. */
  source: GraphSymbol;
  target?: GraphSymbol;
  /** What an ambiguous site may mean, or the definitions behind a prototype. */
  candidates?: GraphSymbol[];
  /** The site names an interface's or base class's method, and may reach the symbol asked about at run time. */
  dispatch?: boolean;
  /** A function is used as a value here, so it may be called from elsewhere. */
  asValue?: boolean;
  /** How a framework wires it, such as `HTTP request` or `Express route GET /notes`. */
  via?: string;
}

export type EntryKind = "route" | "job" | "timer" | "listener" | "command";

/** A place where a framework calls into the repository. */
export interface EntryPoint {
  kind: EntryKind;
  framework: string;
  /** A route's method in capitals, or `ANY`. */
  method?: string;
  /** A route's whole path with its parameters as written, or else the name of the job, event or command. */
  name: string;
  /** Where it is registered. */
  path: string;
  line: number;
  /** Absent if it is outside the repository, or could not be found. */
  handler?: GraphSymbol;
  /** What runs before a route's handler, from the outermost, by the names that are written. */
  middleware?: string[];
  /** It is registered by test code, so it is no part of the application. */
  test?: true;
}

/**
 * Why a place is a gap.
 * - `outside`: code outside the repository may call the symbol. `implicit`: the language runs it without naming it.
 * - `value`, `callback`, `pending` and `unparsed` are as the reasons of those names.
 * - `candidate`: the site has several possible targets. `receiver` and `member`: a call, or a read or write, on a
 *   receiver of unknown type. `shape`: an object may fit an interface that it does not name.
 * - `no-graph`, `template`, `string` and `config`: the name is written in a language with no graph, or in one of those.
 * - `file`: the symbol's file is named by its path. `unread`: the name is in code, in a form that gives no edge.
 */
export type GapCause =
  | "outside"
  | "implicit"
  | "value"
  | "callback"
  | "pending"
  | "unparsed"
  | "candidate"
  | "receiver"
  | "member"
  | "shape"
  | "no-graph"
  | "template"
  | "string"
  | "config"
  | "file"
  | "unread";

/** A place that the graph could not settle, and that could change an answer. */
export interface CoverageGap {
  path: string;
  line: number;
  name: string;
  /**
   * `ambiguous` and `pending` are the site's state. `callback`: it calls whatever a value holds. `value`: the function
   * is passed on here, and whatever receives it may call it. `unparsed`: the region has a syntax error, or its language has no graph.
   */
  reason: "ambiguous" | "pending" | "callback" | "value" | "unparsed";
  /** The finer cause. More may be added. */
  cause?: GapCause;
  /** With `outside`, `implicit` and `shape`: the annotation, the interface or the rule behind the use. */
  by?: string;
  candidates?: GraphSymbol[];
  /** With `unparsed`, when the fault is Cairn's and the region may have no syntax error: what went wrong. */
  failure?: string;
}

/** Why a walk ended: it ran out of edges, reached its goal, or met `maxDepth` or `maxNodes`. */
export type StopReason = "exhausted" | "found" | "depth" | "nodes";

/** Whether an answer is whole. It lists only what could change this answer. */
export interface Coverage {
  complete: boolean;
  /** Grouped by cause, with the likeliest cause first. */
  gaps: CoverageGap[];
  /** The annotation by which a test runner calls the symbol. That caller is known, and so is no gap. */
  testMark?: string;
  /** A route that the symbol handles, such as `GET /notes`. Requests that no edge shows can reach it, and are no gaps. */
  route?: string;
  /** The bound that cut the walk short, if one did. `gaps` means only that there may be more of them than are listed. */
  bound?: "depth" | "nodes" | "gaps";
}

export interface GapLimit {
  /** The search for gaps starts at the nearest files, and stops once it has this many. By default, 100. */
  maxGaps?: number;
}

/** `name`, `Type.name`, `a::b`, `file:line`, `file:name`, or a route such as `GET /notes/7`; or symbols that were found earlier. */
export type SymbolQuery = string | readonly GraphSymbol[];

/** The edges of some symbols, ordered by place. */
export interface EdgeAnswer {
  /** Every symbol that the query matched. */
  symbols: GraphSymbol[];
  edges: GraphEdge[];
  coverage: Coverage;
}

/** One step of a walk. `from` uses `to`, whichever way the walk went. */
export interface Hop {
  from: GraphSymbol;
  to: GraphSymbol;
  kind: EdgeKind;
  /** Only a `resolved` hop is proven. */
  state: EdgeState;
  /** Where the step is written: the call, or for dispatch the overriding method. */
  path: string;
  line: number;
  /** From a method or prototype to one of its implementations. */
  dispatch?: boolean;
  /** `from` passes `to` on as a value and does not call it here. */
  asValue?: boolean;
  /** How a framework wires the step. */
  via?: string;
}

export interface WalkLimits {
  maxDepth?: number;
  maxNodes?: number;
  signal?: AbortSignal;
}

export interface PathAnswer {
  from: GraphSymbol[];
  to: GraphSymbol[];
  found: boolean;
  /** The shortest chain of calls. With none, the chain to `furthest`. */
  hops: Hop[];
  /** With no path, the point reached that is nearest to the goal in the tree of folders, and then deepest. */
  furthest?: GraphSymbol;
  stop: StopReason;
  /** Complete when every hop is resolved, or when no unsettled site could hide a path. */
  coverage: Coverage;
}

/** A symbol that depends on a change, with the first step of its way there. */
export interface Dependent {
  symbol: GraphSymbol;
  depth: number;
  hop: Hop;
}

export interface ImpactAnswer {
  symbols: GraphSymbol[];
  /** Nearest first. Tests are listed apart. */
  dependents: Dependent[];
  tests: Dependent[];
  /** The routes, jobs and other entry points whose handlers are changed or depend on the change. */
  entryPoints?: EntryPoint[];
  stop: StopReason;
  coverage: Coverage;
}

/** A file on the other side of a dependency, with the number of resolved edges and the first of them. */
export interface Dependency {
  path: string;
  edges: number;
  /** The symbols used, in the order of first use. */
  names: string[];
  site: { path: string; line: number; name: string };
}

export interface DepsAnswer {
  path: string;
  /** How many files of the graph the path covers. */
  files: number;
  dependencies: Dependency[];
  dependents: Dependency[];
  /** Imported names that leave the repository. */
  external: string[];
  coverage: Coverage;
}

export interface NeighbourOptions {
  /** `out`: what the symbols use. `in`: what uses them. */
  direction: "in" | "out";
  /** Every kind by default. */
  kinds?: readonly EdgeKind[];
  /** No more files are read once this many hops are found. 1,000 by default. */
  limit?: number;
}

export interface LanguageStats {
  language: string;
  files: number;
  /** Files with a region that did not parse. */
  damagedFiles: number;
  symbols: number;
  edges: Record<EdgeState, number>;
}

export interface ExportedSymbol {
  path: string;
  line: number;
  name: string;
}

/** A line of `cairn export edges`. */
export interface ExportedEdge extends ExportedSymbol {
  kind: EdgeKind;
  state: EdgeState;
  target?: ExportedSymbol;
  candidates?: ExportedSymbol[];
  via?: string;
}

/**
 * The queries over one generation of the graph. Those that take a `SymbolQuery` answer for all of its matches, and
 * with none they fail with `not_found` and a suggestion.
 */
export interface GraphView {
  /** The symbols of a file, in order, without the file's own. Empty for a file that has no graph. */
  outline(path: string): Promise<GraphSymbol[]>;
  /** The symbols that overlap some lines, outermost first. */
  symbolsIn(range: { path: string; startLine: number; endLine: number }): Promise<GraphSymbol[]>;
  /** The symbol that stands for a file: the source of its top-level code, and the target of its imports. */
  fileSymbol(path: string): Promise<GraphSymbol | undefined>;
  /** The edges written in a file, or in some of its lines. */
  edgesIn(range: { path: string; startLine?: number; endLine?: number }): Promise<GraphEdge[]>;
  /** What a spelling matches, source before tests and bodies before declarations. Empty when nothing does. */
  find(spelling: string): Promise<GraphSymbol[]>;
  /** Those of the bare names that some symbol has, in one look-up. */
  definedNames(names: readonly string[]): Promise<Set<string>>;
  /** Those of the places at which the graph has neither a symbol nor an edge of that name. */
  unexplained<Place extends ExportedSymbol>(places: readonly Place[]): Promise<Place[]>;
  /** Resolved hops next to the symbols, one for each pair and kind. */
  neighbours(symbols: readonly GraphSymbol[], options: NeighbourOptions): Promise<Hop[]>;

  /** The matches, after the bodies of those that are declarations. For the line of a use, what its names stand for. */
  definition(symbol: SymbolQuery): Promise<{ symbols: GraphSymbol[]; coverage: Coverage }>;
  /** Every use: calls, imports, re-exports, inheritance and other mentions. */
  references(symbol: SymbolQuery, limit?: GapLimit): Promise<EdgeAnswer>;
  callers(symbol: SymbolQuery, limit?: GapLimit): Promise<EdgeAnswer>;
  /** The calls written in the symbol, in every state. */
  callees(symbol: SymbolQuery): Promise<EdgeAnswer>;
  /** Subtypes or overriding methods, indirect ones too. Each is the `source` of its edge. */
  implementations(symbol: SymbolQuery): Promise<EdgeAnswer>;
  /** What a file or folder uses, and what uses it. */
  deps(path: string, options?: { direction?: "in" | "out" | "both" }): Promise<DepsAnswer>;
  /** How a call of `from` leads to `to`. */
  path(from: SymbolQuery, to: SymbolQuery, limits?: WalkLimits): Promise<PathAnswer>;
  /** What depends on the symbols, and which tests reach them. */
  impact(symbol: SymbolQuery, limits?: WalkLimits & GapLimit): Promise<ImpactAnswer>;
  /** Unsettled sites with one of the names, such as the calls of a function that was deleted. */
  unsettled(names: readonly string[]): Promise<CoverageGap[]>;
  /** Where the names are written with no site: in strings, templates, configuration and languages with no graph. */
  occurrences(names: readonly string[]): Promise<CoverageGap[]>;

  /** The routes, jobs, timers, listeners and commands, ordered by place. With a URL, the routes that serve it. */
  entryPoints(url?: string): Promise<EntryPoint[]>;
  /** The entry points that are registered in some files. It reads no other file. */
  entryPointsIn(paths: readonly string[]): Promise<EntryPoint[]>;

  /** For each file that others use, how many do. */
  fileUsage(): Promise<Map<string, number>>;
  /** For each file, the other files that it uses. */
  fileLinks(): Promise<Map<string, string[]>>;
  /** The symbols of some files that are used at all, each with the number of files that use it, most used first. */
  symbolUsage(paths: readonly string[]): Promise<{ symbol: GraphSymbol; files: number }[]>;
  stats(): Promise<LanguageStats[]>;
  /** Every edge, ordered by path. */
  edges(): AsyncIterable<ExportedEdge>;
}
