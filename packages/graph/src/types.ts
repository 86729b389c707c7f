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
}

/** The queries over one generation of the graph. */
export interface GraphView {
  /** The symbols of a file, in order. */
  outline(path: string): Promise<GraphSymbol[]>;
}
