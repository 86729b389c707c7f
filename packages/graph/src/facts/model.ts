/**
 * The facts of a file: all that the graph keeps of its syntax, in a form that every language shares.
 *
 * An extractor reads one file and knows no other, so it cannot say what a name means. It writes down three things:
 *
 * - **Declarations**: the file, and its classes, functions, variables and imports. Each is filed under a **key**, which
 *   is a scope and a name. A **scope** is a table of names.
 * - **Sites**: the places that will become edges, such as a call or an import.
 * - **Terms**: small expressions that say how to find out what a site or a type means, once other files can be seen.
 *
 * This file:
 *
 *     import { Door } from "./door";
 *     function enter(door: Door) { door.open(); }
 *
 * gives these facts, among others:
 *
 *     alias     Door    type: member(moduleNamed("./door"), "Door")
 *     function  enter   parameters: [instance(name("Door"))]
 *     site      calls "open" from enter, line 2: call(member(local(instance(name("Door"))), "open"))
 *
 * The local `door` is gone: packing replaces each local name by its value. The facts are then stored in two parts. The
 * **outline** holds the declarations, which is all that other files can see. The **body** holds the sites and every line
 * number. So an edit inside a function usually leaves the outline as it was, and no other file is resolved again.
 */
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
  "named",
] as const;
export type Operation = (typeof operations)[number];

/**
 * Which kinds of declaration a name can mean where it is written, since `struct stat` is not `stat()`. `value` is an
 * ordinary expression, `type` an annotation, `call` a callee (which may be a class or a variable), `method` a callee
 * that can only be a function, `data` anything but a function, `macro` a macro, and `qualifier` the `A` of `A::b`.
 */
export const Space = { value: 0, type: 1, call: 2, method: 3, data: 4, macro: 5, qualifier: 6 } as const;
export type Space = (typeof Space)[keyof typeof Space];

/** A recipe for the meaning of an expression or a type. Build one with the functions of `terms.ts`. */
export interface Term {
  op: Operation;
  name: string;
  /** A `Space` or a position, according to the operation. */
  detail: number;
  operands: readonly Term[];
  /** The declaration that is meant, or the one that a lookup starts from. */
  declaration: Declaration | undefined;
  /** A cache for the engine: the term's number while it is being packed, and its value once it has been resolved. */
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
  /** A method that cannot be overridden, or a constructor that never converts its argument implicitly. */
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
  /** The accessor that an assignment runs. It has `getter` too, since it is a part of the same property. */
  setter: 1 << 15,
  /** The accessor that deleting the property runs. It has `getter` too. */
  deleter: 1 << 16,
  /** A method that says that it overrides another. */
  overrides: 1 << 17,
  /** A method that cannot override one from outside the repository, because it is not visible there. */
  internal: 1 << 18,
  /** Written by a tool, as Lombok's accessors are. A use of it is a use of the declaration that is its first base. */
  generated: 1 << 19,
} as const;

/**
 * A table of names. One that files share, such as a package, is a string that the language makes up (`java:com.shop`).
 * One that belongs to a single declaration, such as the members of a class, is that declaration's id.
 */
export type Scope = string | number;
export type Key = readonly [scope: Scope, name: string];

/** What other files can learn of a declaration. It holds no line number. */
export interface Declaration {
  file: Outline;
  /** A hash of its path and its qualified name, so it stays the same when the code moves within the file. */
  id: number;
  kind: DeclarationKind;
  name: string;
  flags: number;
  parent: Declaration | undefined;
  /** The scope in which it is found by its name. A local has none. */
  scope: Scope | undefined;
  /** The scope that holds its members. Declarations that name the same string here have the same members. */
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
  /** Further keys under which it is found. `facts.publish` adds one. */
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
  /** The terms that the declarations use. Packing collects them, so an extractor leaves this alone. */
  terms: Term[];
  /** Any JSON that the language needs while it resolves: what a manifest says, or a source file's build conditions. */
  settings: unknown;
}

/** Where a declaration is written. `line` is the line of its name. */
export interface Position {
  line: number;
  startLine: number;
  endLine: number;
  signature: string;
}

export const siteKinds = ["calls", "references", "imports", "reexports", "implements"] as const satisfies EdgeKind[];

/**
 * How a site uses its term. Most are `plain`. The rest are:
 *
 * - `implicit`: the code does not name what it uses, as `a + b` does not name `__add__`. It gives an edge only where the
 *   types show that something of ours is meant.
 * - `write` and `delete`: a mention that runs a property's setter or deleter, if it has one.
 * - `annotation`: the source carries this annotation. It gives an edge only if that comes from outside the repository.
 * - `type`: a mention that only takes the type of a value, as `typeof open` does in a type. It can never run it.
 * - `key`: the key of an object literal, or a JSX attribute. It gives a member its value, and never reads or runs it.
 */
export const siteRoles = ["plain", "implicit", "write", "delete", "annotation", "type", "key"] as const;

/** A place that becomes an edge. */
export interface Site {
  kind: (typeof siteKinds)[number];
  role: (typeof siteRoles)[number];
  /** The declaration that the edge starts from. */
  source: Declaration;
  name: string;
  line: number;
  term: Term;
  /** How a framework wires it, such as `Vue template`. Its edge says the same. */
  via?: string;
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

/** Whether users see the declaration as a symbol of the graph. The others exist only for resolution. */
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
/** A second scope for a file, such as that of its exports. Only that file may declare anything in it. */
export const fileScope = (path: string): string => `file:${path}`;
/** Whether all of a scope's names are declared in one file. */
export const isInOneFile = (scope: Scope): boolean => typeof scope === "number" || scope.startsWith("file:");
/** The scope in which every indexed file is found by its path. */
export const filesScope = "@files";
/** The scope of the members that extensions add to any type of this name. */
export const extensionScope = (family: string, typeName: string): string => `${family}+${typeName}`;
/** Under this name a scope lists the extensions that bring a supertype. */
export const supertypesName = "@supertypes";
/** Under this name a scope lists its methods, where a language needs the whole set. */
export const methodSetName = "@methods";

/** The rules for names that packing needs, because it settles local names before any other file is seen. */
export interface NameRules {
  /** A local is in scope throughout its block, even before its declaration, as in Python and JavaScript. */
  hoists?: boolean;
  /** Inside a type, its members are in scope without a receiver, as in Java and C++. */
  implicitMembers?: boolean;
}

const memberHolders = new Set<DeclarationKind>(["class", "interface", "enum", "object", "extension"]);

/** Whether code inside the declaration sees names that code around it does not, locals aside. */
export function bringsNames(owner: Declaration, { implicitMembers }: NameRules): boolean {
  if (owner.kind === "module" || owner.kind === "file" || has(owner, Flag.wildcards)) return true;
  return implicitMembers === true && memberHolders.has(owner.kind);
}
