/** The little that wiring must know of a grammar. `languages/python/wiring.ts` is a small example. */
import { memoize } from "@x/common";
import { partsOf, type SyntaxNode } from "../../syntax";

/** A child of a node: the name of its field or else its type, or its position. A list is a path through children. */
export type Part = string | number | readonly (string | number)[] | ((node: SyntaxNode) => SyntaxNode | undefined);

export interface CallSyntax {
  /** A name, or a member that holds both the receiver and the name. */
  callee: Part;
  /** Where the receiver is not a part of the callee. */
  receiver?: Part;
  arguments?: Part;
  /** A function after the arguments, which counts as the last of them. */
  block?: Part;
}

/** Tables are by type of node, and strings are lists of types that are separated by spaces. */
export interface WiringSyntax {
  calls: Record<string, CallSyntax>;
  /** An annotation whose callee is a call is read as that call. */
  annotations?: Record<string, CallSyntax>;
  members: Record<string, readonly [owner: Part, name: Part]>;
  names: string;
  /** What qualifies a name where the grammar gives only tokens, as in the arguments of a macro. */
  qualifier?: Part;
  /** Names that stand for a module by its place, such as `crate`. */
  moduleWords?: string;
  /** Literals, with their quotes and prefixes, and the nodes inside them that hold an expression. */
  strings: string;
  interpolations?: string;
  /** Nodes that join their parts into one text. Binary expressions do so if their operator is `joinOperator`. */
  joins?: string;
  binaries: string;
  /** By default, `+`. */
  joinOperator?: string;
  /** Functions such as `Sprintf`, whose first argument or receiver has a `%s` or `{}` for each of the others. */
  formatters?: string;
  /** The operator that does the same, as `%` does in `"/notes/%d" % id`. */
  formatOperator?: string;
  /** Functions that give their first argument back, and methods that give their receiver back, as far as wiring cares. */
  transparentFunctions?: string;
  transparentMethods?: string;
  /** Members that stand for their owner unless they are ours, as `router.urls` does. */
  transparentMembers?: string;
  /** Methods that join the items of a list into one text, or add their arguments to a text. */
  joiningMethods?: string;
  /** Functions that join their arguments with slashes. */
  pathJoiners?: string;
  /** Methods that add their arguments to a list. */
  appendingMethods?: string;
  /** Functions that give the name of their argument as text. */
  namingFunctions?: string;
  /** The word before a parameter that takes the receiver, as an extension method's first does. */
  receiverModifier?: string;
  /** Methods that call a function with each item of their receiver. */
  loops?: string;
  /** Statements that do the same. A variable that is a pattern takes the item apart. */
  iterations?: Record<string, readonly [variable: Part, list: Part, body: Part]>;
  lists: string;
  objects?: string;
  /** Named arguments, and the entries of objects. */
  pairs: Record<string, readonly [name: Part, value: Part]>;
  /** Nodes that have the value of one part, such as parentheses, casts, `await` and the wrapper of an argument. */
  wrappers: Record<string, Part>;
  /** Nodes that have the value of one of two parts. */
  conditionals?: Record<string, readonly [Part, Part]>;
  /** Code that may not run. A text that it gives to a variable joins those that the variable may have held before. */
  branches?: string;
  /** Whatever gives a variable, field or constant a value. Where the name is absent, the node declares the variable. */
  assignments: Record<string, readonly [name: Part, value: Part]>;
  /** Functions, methods, lambdas and blocks, each with its parameters. */
  functions: Record<string, readonly [parameters: Part, body: Part]>;
  returns: string;
  /** The bodies whose last expression is their result. */
  valuedBlocks?: string;
}

export function partOf(node: SyntaxNode | undefined, part: Part | undefined): SyntaxNode | undefined {
  if (!node || part === undefined) return undefined;
  if (typeof part === "function") return part(node);
  if (typeof part === "number") return partsOf(node).at(part);
  if (typeof part === "string") return node.child(part) ?? node.children.find(({ type }) => type === part);
  return part.reduce<SyntaxNode | undefined>(partOf, node);
}

export const wordsOf = (list = ""): string[] => list.split(" ").filter(Boolean);

export const isAmong = (list: string | undefined, word: string): boolean =>
  list !== undefined && ` ${list} `.includes(` ${word} `);

/** The entries of a `WiringSyntax` that give no node a role. */
const settings = [
  "joinOperator",
  "qualifier",
  "moduleWords",
  "formatters",
  "formatOperator",
  "pathJoiners",
  "valuedBlocks",
  "transparentFunctions",
  "transparentMethods",
  "transparentMembers",
  "joiningMethods",
  "loops",
  "appendingMethods",
  "namingFunctions",
  "receiverModifier",
] as const;
export type Role = keyof Omit<WiringSyntax, (typeof settings)[number]>;

export const rolesOf = memoize((syntax: WiringSyntax) => {
  const tables = Object.entries(syntax).filter(([role]) => !settings.some((setting) => setting === role));
  const typesOf = (table: string | object) => (typeof table === "string" ? wordsOf(table) : Object.keys(table));
  return new Map(tables.flatMap(([role, table]) => typesOf(table).map((type) => [type, role as Role])));
}, new WeakMap());
