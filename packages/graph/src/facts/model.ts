import type { EdgeKind, SymbolKind } from "../types";

/**
 * What an expression or a type means, in terms that all languages share. `terms.ts` builds and explains each.
 * The position in this list is stored, so a change needs a new `factsVersion`.
 */
export const operations = [
  "unknown",
  "none",
  "name",
  "ownName",
  "declared",
  "member",
  "module",
  "instance",
  "builtin",
  "classOf",
  "apply",
  "call",
  "spread",
  "self",
  "super",
  "tuple",
  "union",
  "all",
  "either",
  "signature",
  "expected",
  "parameter",
  "local",
] as const;
export type Operation = (typeof operations)[number];

/** Which declarations a name can mean where it is written: `struct stat` is not `stat()`. */
export const Space = { value: 0, type: 1, call: 2, method: 3, data: 4, macro: 5, qualifier: 6 } as const;
export type Space = (typeof Space)[keyof typeof Space];

export interface Term {
  op: Operation;
  name: string;
  /** A `Space` or a position, according to the operation. */
  detail: number;
  operands: readonly Term[];
  /** The declaration that is meant, or the one that a lookup starts from. */
  declaration: Declaration | undefined;
  /** Room for what has been worked out of it: its number while it is packed, and its value once it is unpacked. */
  memo: unknown;
}

/**
 * Besides symbols: an `alias` is an imported or exported name (`*` for a wildcard), an `object` is an unnamed holder
 * of members, and an `extension` adds members to a type that is declared elsewhere (`impl`, a Go receiver, `A::f`).
 */
export const declarationKinds = [
  "file",
  "module",
  "class",
  "interface",
  "type",
  "enum",
  "function",
  "method",
  "constructor",
  "macro",
  "field",
  "variable",
  "alias",
  "object",
  "extension",
  "typeParameter",
] as const satisfies readonly (SymbolKind | string)[];
export type DeclarationKind = (typeof declarationKinds)[number];

export const Flag = {
  /** Has no body: a prototype, a forward declaration, an overload's signature or an abstract method. */
  bodiless: 1 << 0,
  static: 1 << 1,
  /** The last parameter takes any number of arguments. */
  variadic: 1 << 2,
  /** Reading the name runs it. */
  getter: 1 << 3,
  /** Never assigned again, so a call through it has one target. */
  constant: 1 << 4,
  /** Not seen by wildcard imports, or from outside its compilation unit. */
  private: 1 << 5,
  /** A wildcard import that sees private names too. */
  seesPrivate: 1 << 6,
  /** A case of an enum: as a value it has the enum's type. */
  variant: 1 << 7,
  /** Left out of a default build, so another declaration of the name is preferred. */
  optional: 1 << 8,
  /** A method that cannot be overridden. */
  final: 1 << 9,
  /** Takes its receiver as the first argument when it is called through its type. */
  explicitSelf: 1 << 10,
  /** Has wildcard imports of its own. */
  wildcards: 1 << 11,
  /** Takes part in resolution, but is no symbol of the graph. */
  hidden: 1 << 12,
  /** A method that promises not to change its receiver. */
  readOnly: 1 << 13,
  /** Test code in a file that is not a test. */
  test: 1 << 14,
} as const;

/** A table of names: one that files share is a string, and a declaration's own is its id. */
export type Scope = string | number;
export type Key = readonly [scope: Scope, name: string];

/** What other files can learn of a declaration. It holds no line number. */
export interface Declaration {
  file: Outline;
  id: number;
  kind: DeclarationKind;
  name: string;
  flags: number;
  parent: Declaration | undefined;
  /** Where it is found by name. A local has none. */
  scope: Scope | undefined;
  /** Where its members are found. */
  inner: Scope;
  /** A variable's type, a function's result, what an alias stands for, or what an extension extends. */
  type: Term | undefined;
  /** Supertypes, embedded types and bounds. For a file, the files that it includes. */
  bases: readonly Term[];
  typeParameters: readonly Term[];
  parameters: readonly Term[];
  /** How many parameters have no default. */
  required: number;
  /** The parameter types as text, which tells overloads apart and pairs a prototype with its definition. */
  shape: string;
  /** Further keys under which it is found. */
  keys: readonly Key[];
}

/** The part of a file's facts that other files depend on. */
export interface Outline {
  path: string;
  /** Empty for a file with no code in the graph. */
  language: string;
  /** The family of that language, and likewise empty. */
  family: string;
  /** The first is the file itself. */
  declarations: Declaration[];
  terms: Term[];
  /** What a manifest says, as JSON. */
  settings: unknown;
}

export interface Position {
  line: number;
  startLine: number;
  endLine: number;
  signature: string;
}

export const siteKinds = ["calls", "references", "imports", "reexports", "implements"] as const satisfies EdgeKind[];

/** A place that becomes an edge. */
export interface Site {
  kind: (typeof siteKinds)[number];
  source: Declaration;
  name: string;
  line: number;
  term: Term;
}

/** Lines that gave no facts, with the identifiers that are written in them. */
export interface Damage {
  startLine: number;
  endLine: number;
  names: string[];
  /** Set when the fault is Cairn's and not the file's: what went wrong. */
  failure?: string;
}

/** The part of a file's facts that only its own edges need. */
export interface Body {
  /** One for each declaration. */
  positions: Position[];
  sites: Site[];
  damaged: Damage[];
}

export const has = (declaration: Declaration, flag: number): boolean => (declaration.flags & flag) !== 0;

const unlisted = new Set<DeclarationKind>(["alias", "object", "extension", "typeParameter"]);
export const isSymbol = (declaration: Declaration): declaration is Declaration & { kind: SymbolKind } =>
  !unlisted.has(declaration.kind) && !has(declaration, Flag.hidden);

export const isFunction = ({ kind }: Declaration): boolean =>
  kind === "function" || kind === "method" || kind === "constructor" || kind === "macro";

export const isVariable = ({ kind }: Declaration): boolean => kind === "variable" || kind === "field";

/** Shared by every empty list, since there are millions of them. */
export const nothing: readonly never[] = [];

export function newDeclaration(file: Outline, kind: DeclarationKind, name: string, id: number): Declaration {
  return {
    file,
    id,
    kind,
    name,
    flags: 0,
    parent: undefined,
    scope: undefined,
    inner: id,
    type: undefined,
    bases: nothing,
    typeParameters: nothing,
    parameters: nothing,
    required: 0,
    shape: "",
    keys: nothing,
  };
}

/** The name with its owners in the file, joined by dots. */
export function qualifiedNameOf(declaration: Declaration): string {
  let text = declaration.name;
  for (let owner = declaration.parent; owner?.parent; owner = owner.parent) {
    if (owner.name) text = `${owner.name}.${text}`;
  }
  return text;
}

/** The name under which a type's constructors are found. */
export const constructorName = "@new";
/**
 * A scope whose name starts with `@` is open to every family, so a file of one may look up what a file of another
 * publishes. Any other scope must be used by one family alone, because a build resolves the families one by one.
 */
export const isCrossFamily = (scope: Scope): boolean => typeof scope === "string" && scope.startsWith("@");
/** The scope in which every indexed file is found by its path. */
export const filesScope = "@files";
/** The scope of the members that extensions add to any type of this name. */
export const extensionScope = (family: string, typeName: string): string => `${family}+${typeName}`;
/** Under this name a scope lists the extensions that bring a supertype. */
export const supertypesName = "@supertypes";
/** Under this name a scope lists its methods, where a language needs the whole set. */
export const methodSetName = "@methods";

/** How a language's names behave, as far as packing needs to know. */
export interface NameRules {
  /** A local is in scope throughout its block, even before its declaration. */
  hoists?: boolean;
  /** Inside a type, its members are in scope without a receiver. */
  implicitMembers?: boolean;
}

const memberHolders = new Set<DeclarationKind>(["class", "interface", "enum", "object", "extension"]);

/** Whether code inside the declaration sees names that code around it does not, locals aside. */
export function bringsNames(owner: Declaration, { implicitMembers }: NameRules): boolean {
  if (owner.kind === "module" || owner.kind === "file" || has(owner, Flag.wildcards)) return true;
  return implicitMembers === true && memberHolders.has(owner.kind);
}
