import type { FileOccurrences } from "../facts/occurrences/model";
import type { ResolvedEdge, ResolvedFile } from "../resolved";
import type { EdgeKind, GraphSymbol, LanguageStats } from "../types";

export type FileName = Pick<ResolvedFile, "path" | "language">;

/** What a file leaves open: its sites that are in doubt, and its regions that did not parse. */
export type FileDoubts = FileName & Pick<ResolvedFile, "edges" | "damaged">;

export interface FoundSymbol {
  symbol: GraphSymbol;
  language: string;
}

/** Asks for the resolved edges that have one of the ids at one end. `edgeRows` says which `defines` edges count. */
export interface EdgeQuery {
  end: "source" | "target";
  ids: readonly number[];
  kinds: readonly EdgeKind[];
  /** Leaves out the edges that are written in these files. */
  exceptIn?: readonly string[];
  /** Only this part of the result. */
  page?: { offset: number; limit: number };
}

export interface FoundEdge {
  file: { path: string };
  edge: ResolvedEdge;
  /** The target. An edge that lands on a prototype is found once more for each definition, with that id here. */
  to: number;
  /** Orders the edges of one file. It is the same each time that an edge is found. */
  position: number;
}

/** What the queries need from wherever the graph is kept. */
export interface GraphStore {
  /** The edges of each query, by path and position, and the symbols at their far ends. In SQL it is one statement. */
  edges(queries: readonly EdgeQuery[]): Promise<{ edges: FoundEdge[][]; symbols: FoundSymbol[] }>;
  symbolsWithIds(ids: readonly number[]): Promise<FoundSymbol[]>;
  /** By path, and then as each file lists them. */
  symbolsNamed(names: readonly string[]): Promise<FoundSymbol[]>;
  /** For each symbol that is called, imported or mentioned, how many files do so. */
  countUsers(ids: readonly number[]): Promise<Map<number, number>>;
  /** The doubts of some files, in the order asked. Sites with other names, and files with no doubts, may be left out. */
  doubts(paths: readonly string[], names: readonly string[]): Promise<FileDoubts[]>;
  /** Every path, in order. */
  paths(): Promise<string[]>;
  /** The paths that may hold any of the keys, in order. */
  pathsWith(keys: readonly number[]): Promise<string[]>;
  /** The files that exist, in the order asked. They are shared, and must not be changed. */
  read(paths: readonly string[]): Promise<ResolvedFile[]>;
  /** The paths whose occurrences may hold any of the keys, in order. Such a file need not have a graph. */
  pathsWithOccurrences(keys: readonly number[]): Promise<string[]>;
  /** The occurrences of some files, in the order asked. Those of other names may be left out. */
  readOccurrences(paths: readonly string[], names: readonly string[]): Promise<FileOccurrences[]>;
  /** Every name that is defined, some more than once. */
  names(): Promise<string[]>;
  links(): Promise<Map<string, string[]>>;
  usage(): Promise<Map<string, number>>;
  stats(): Promise<LanguageStats[]>;
}
