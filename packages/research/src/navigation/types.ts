import type { CoverageGap, EdgeKind, EdgeState, GraphSymbol, Hop } from "@x/graph";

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
  /** What found the site's target. */
  source: "graph" | "language server";
  /** The symbol around it. */
  within: SymbolPlace;
  target?: SymbolPlace;
  candidates?: SymbolPlace[];
  dispatch?: boolean;
  asValue?: boolean;
}

/** One hop of a walk through the graph, with the text of the line on which it is written. */
export type Step = Omit<Hop, "from" | "to"> & { name: string; from: SymbolPlace; to: SymbolPlace; text: string };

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
  /** The limit that stopped the walk, or the search for gaps. */
  bound?: "depth" | "nodes" | "gaps";
}
