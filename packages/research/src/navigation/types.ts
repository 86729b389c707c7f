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
  /** How a framework wires it. */
  via?: string;
}

/** One hop of a walk through the graph, with the text of the line on which it is written. */
export type Step = Omit<Hop, "from" | "to"> & { name: string; from: SymbolPlace; to: SymbolPlace; text: string };

/** A gap that only its text ties to a symbol: a string, a template, a setting, or code with no graph. */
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
  /** Pass it as `gapOffset` for the next gaps. Absent when none is left. */
  nextGapOffset?: number;
  /** The annotation by which a test runner calls the symbol. */
  testMark?: string;
  /** A route that the symbol handles, through which clients outside the repository can call it. */
  route?: string;
  /** The limit that stopped the walk, or the search for gaps. */
  bound?: "depth" | "nodes" | "gaps";
}
