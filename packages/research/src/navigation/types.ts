import type { CoverageGap, EdgeKind, EdgeState, GraphSymbol } from "@x/graph";

/** Where a symbol's name is declared. */
export interface SymbolPlace {
  path: string;
  line: number;
  name: string;
  qualifiedName: string;
}

/** A symbol as answers describe it. */
export type Definition = Omit<GraphSymbol, "id">;

/** A use of a symbol. */
export interface Site {
  kind: EdgeKind;
  state: EdgeState;
  path: string;
  line: number;
  name: string;
  /** What vouches for the site. */
  source: "graph" | "language server";
  /** The symbol around it. */
  within: SymbolPlace;
  target?: SymbolPlace;
  candidates?: SymbolPlace[];
  dispatch?: boolean;
  asValue?: boolean;
}

/** A line that only text search ties to a symbol: a string key, a template, a comment. */
export interface Mention {
  path: string;
  line: number;
  name: string;
  text: string;
  source: "text";
}

export interface CoverageReport {
  complete: boolean;
  /** The first of the sites that could change the answer. */
  gaps: (Omit<CoverageGap, "candidates"> & { text: string; candidates?: SymbolPlace[] })[];
  /** How many such sites were found. */
  total: number;
  bound?: "depth" | "nodes" | "gaps";
}
