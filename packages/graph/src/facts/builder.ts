import { wideHash } from "./hash";
import { Locals } from "./locals";
import {
  type Body,
  constructorName,
  type Declaration,
  type DeclarationKind,
  extensionScope,
  Flag,
  isFunction,
  isSymbol,
  isVariable,
  type Key,
  newDeclaration,
  type Outline,
  qualifiedNameOf,
  type Scope,
  type Site,
  Space,
  supertypesName,
  type Term,
} from "./model";
import type { ReadMarkup } from "./occurrences/markup";
import { type SyntaxNode, signatureOf } from "./syntax";
import { call, declared, expected, member, signature, unknown } from "./terms";
import type { Framework } from "./wiring/framework";

/** A name and the line on which it is written. Any syntax node will do. */
export interface Token {
  readonly text: string;
  readonly startLine: number;
}

export interface DeclareOptions {
  flags?: number;
  type?: Term;
  /** Where it is found by name, if not among the members of its owner. */
  scope?: Scope;
  /** Where its members are found, if that scope is shared. */
  inner?: Scope;
  /** Its owner, if not the declaration being read. */
  parent?: Declaration;
  /** Where the signature ends, if not at the node's own `body`. */
  body?: SyntaxNode;
  /** Where its lines begin, if before the node: at a decorator or an attribute. */
  start?: SyntaxNode;
  /** Its signature, if that cannot be read from the node. */
  signature?: string;
}

/** What the extractor made of the nodes that it read. `wiring/read/` uses it to find the terms of a call's arguments. */
interface Trail {
  declared: { node: SyntaxNode; declaration: Declaration }[];
  /** For each node that was read: its term, and the range of the sites inside it. */
  nodes: SyntaxNode[];
  terms: Term[];
  firstSites: number[];
  lastSites: number[];
}

/** Collects the facts of one file as a language's extractor walks it. */
export class FactsBuilder {
  readonly outline: Outline;
  readonly body: Body = { positions: [], sites: [], damaged: [] };
  readonly locals = new Locals();
  readonly markup: ReadMarkup[] = [];
  readonly trail: Trail = { declared: [], nodes: [], terms: [], firstSites: [], lastSites: [] };
  readonly file: Declaration;
  /** The innermost declaration around the code being read. */
  owner: Declaration;
  /** Added to every line, while a fragment that was parsed by itself is read. */
  lineOffset = 0;
  #lookupOwner: Declaration | undefined;
  readonly #occurrences = new Map<string, number>();
  /** The first `#listed` declarations, by their owners. */
  readonly #members = new Map<Declaration | undefined, Declaration[]>();
  #listed = 0;

  constructor(
    readonly path: string,
    language: string,
    readonly family: string,
    lineCount: number,
    readonly frameworks: readonly Framework[] = [],
  ) {
    this.outline = { path, language, family, declarations: [], terms: [], settings: undefined };
    this.file = newDeclaration(this.outline, "file", path.slice(path.lastIndexOf("/") + 1), wideHash(path));
    this.owner = this.file;
    this.outline.declarations.push(this.file);
    this.body.positions.push({ line: 1, startLine: 1, endLine: lineCount, signature: "" });
  }

  /** Whether the code being read is inside a function, so that what it declares is no member of anything. */
  get isLocal(): boolean {
    return this.locals.block.isLocal;
  }

  /** Adds a declaration that spans `node`. Inside a function it is bound in the block, and elsewhere it is a member. */
  declare(kind: DeclarationKind, name: Token | string, node: SyntaxNode, options: DeclareOptions = {}): Declaration {
    const text = typeof name === "string" ? name : name.text;
    const declaration = newDeclaration(this.outline, kind, text, 0);
    const parent = options.parent ?? this.owner;
    declaration.parent = parent;
    declaration.flags = options.flags ?? 0;
    declaration.type = options.type;
    declaration.id = this.#idOf(declaration);
    declaration.inner = options.inner ?? declaration.id;
    this.#place(declaration, parent, options);
    this.outline.declarations.push(declaration);
    this.trail.declared.push({ node, declaration });
    this.body.positions.push({
      line: (typeof name === "string" ? node : name).startLine + this.lineOffset,
      startLine: (options.start ?? node).startLine + this.lineOffset,
      endLine: node.endLine + this.lineOffset,
      signature: isSymbol(declaration) ? (options.signature ?? signatureOf(node, options.body)) : "",
    });
    return declaration;
  }

  #idOf(declaration: Declaration): number {
    const identity = `${isSymbol(declaration) ? "" : declaration.kind}\0${qualifiedNameOf(declaration)}`;
    const occurrence = this.#occurrences.get(identity) ?? 0;
    this.#occurrences.set(identity, occurrence + 1);
    return wideHash(`${this.path}\0${identity}\0${occurrence}`);
  }

  #place(declaration: Declaration, parent: Declaration, options: DeclareOptions): void {
    const { kind, name } = declaration;
    if (kind === "object" || kind === "extension") return;
    if (name === "*") {
      if (options.scope === undefined) parent.flags |= Flag.wildcards;
      declaration.scope = options.scope ?? parent.id;
    } else if (kind === "constructor") {
      declaration.keys = [[options.scope ?? parent.inner, constructorName]];
    } else if (options.scope !== undefined || options.parent) {
      declaration.scope = options.scope ?? parent.inner;
    } else if (kind === "typeParameter") {
      this.locals.bind(name, declared(declaration), "type", { hoisted: true });
    } else if (this.isLocal) {
      const isValue = isFunction(declaration) || isVariable(declaration);
      const meaning = isValue ? "value" : kind === "interface" ? "type" : "both";
      this.locals.bind(name, declared(declaration), meaning, { hoisted: !isValue });
    } else {
      declaration.scope = parent.inner;
    }
  }

  /** What an owner has declared so far. A generated file has thousands of classes, so none should search it all. */
  membersOf(owner: Declaration): Declaration[] {
    for (const one of this.outline.declarations.slice(this.#listed)) {
      if (!this.#members.get(one.parent)?.push(one)) this.#members.set(one.parent, [one]);
    }
    this.#listed = this.outline.declarations.length;
    return [...(this.#members.get(owner) ?? [])];
  }

  /** Starts a block that adds members to a type, which may be in another file. `target` is a value of that type. */
  extension(typeName: string, node: SyntaxNode, target?: Term): Declaration {
    return this.declare("extension", typeName, node, { type: target, inner: extensionScope(this.family, typeName) });
  }

  /** Gives the type that an extension extends a further supertype. */
  extendWith(extension: Declaration, supertype: Term): void {
    extension.bases = [supertype];
    this.publish(extension, [extension.inner, supertypesName]);
  }

  /** Lets `world.catalogue.get(scope, name)` find the declaration under one more key, from any file. */
  publish(declaration: Declaration, key: Key): void {
    declaration.keys = [...declaration.keys, key];
  }

  /** Reads the members of a type or a module. */
  inMembers<Result>(owner: Declaration, read: () => Result): Result {
    return this.#within(owner, read, false);
  }

  /** Reads a function, or the initial value of a variable. */
  inBody<Result>(owner: Declaration, read: () => Result): Result {
    return this.#within(owner, read, true);
  }

  #within<Result>(owner: Declaration, read: () => Result, isLocal: boolean): Result {
    const outer = this.owner;
    this.owner = owner;
    const result = this.locals.inBlock(read, isLocal);
    this.owner = outer;
    return result;
  }

  /** Reads code whose names are looked up outside the owner, as those of its supertypes are. Locals stay in scope. */
  outsideOwner<Result>(read: () => Result): Result {
    const outer = this.#lookupOwner;
    this.#lookupOwner = this.owner.parent;
    const result = read();
    this.#lookupOwner = outer;
    return result;
  }

  /**
   * Reads code that was parsed by itself, such as a macro's arguments or a script inside a page, so that its facts get
   * their real lines. Its first line is the one on which `node` starts.
   */
  inFragment<Result>(node: Pick<SyntaxNode, "startLine">, read: () => Result): Result {
    const outer = this.lineOffset;
    this.lineOffset += node.startLine - 1;
    const result = read();
    this.lineOffset = outer;
    return result;
  }

  /** Declares a type parameter of the owner. */
  typeParameter(name: Token | undefined, node: SyntaxNode): Declaration {
    const parameter = this.declare("typeParameter", name ?? "", node);
    this.owner.typeParameters = [...this.owner.typeParameters, declared(parameter)];
    return parameter;
  }

  /** The nearest declaration around the code being read that passes the test. */
  enclosing(test: (declaration: Declaration) => boolean): Declaration | undefined {
    let found: Declaration | undefined = this.owner;
    while (found && !test(found)) found = found.parent;
    return found;
  }

  /** The term for a name as it is seen from here: a local, or else whatever resolution finds. It records no edge. */
  name(text: string, space: Space = Space.value): Term {
    return this.locals.use(text, space, this.#lookupOwner ?? this.owner);
  }

  /** Records a place that will become an edge, from the symbol being read to whatever the term turns out to mean. */
  site(kind: Site["kind"], token: Token, term: Term, role: Site["role"] = "plain"): Term {
    // In `impl Trait for Door`, the edge to `Trait` must start from `Door`. Resolution finds that through the extension.
    const source = this.owner.kind === "extension" ? this.owner : (this.enclosing(isSymbol) ?? this.file);
    this.body.sites.push({ kind, role, source, name: token.text, line: token.startLine + this.lineOffset, term });
    return term;
  }

  /** Records a call that the language makes by itself, such as that of a constructor in a variable's declaration. */
  implicitCall(token: Token, callee: Term, args: readonly Term[] = []): Term {
    return this.site("calls", token, call(callee, args), "implicit");
  }

  /** Records the call of a method that an operator or a statement stands for, and gives the term for its result. */
  implicitMethod(
    { startLine }: Pick<Token, "startLine">,
    receiver: Term,
    name: string,
    args: readonly Term[] = [],
  ): Term {
    if (receiver === unknown) return unknown;
    return this.implicitCall({ text: name, startLine }, member(receiver, name, Space.method), args);
  }

  /** Notes that a declaration carries an annotation or a decorator, through which a dependency may call it. */
  annotate(source: Declaration, { text, startLine }: Token, term: Term): void {
    const line = startLine + this.lineOffset;
    if (isSymbol(source))
      this.body.sites.push({ kind: "references", role: "annotation", source, name: text, line, term });
  }

  /** Reads the target of an assignment, and gives its mention a role. With `isAlsoRead`, as in `+=`, it is read too. */
  asTarget(role: "write" | "delete", read: () => Term, isAlsoRead = false): Term {
    const target = read();
    const site = this.body.sites.at(-1);
    if (site?.term !== target || site.kind !== "references") return target;
    if (isAlsoRead) this.body.sites.push({ ...site, role });
    else site.role = role;
    return target;
  }

  /** Looks a name up, and records the mention. */
  mention(token: Token, space: Space = Space.value): Term {
    return this.site("references", token, this.name(token.text, space));
  }

  /** Records the mention of a member. */
  mentionMember(owner: Term, token: Token | undefined, space: Space = Space.value): Term {
    return token ? this.site("references", token, member(owner, token.text, space)) : unknown;
  }

  /** Reads a type, and turns the mention of its name into an `implements` site. */
  asSupertype(read: () => Term): Term {
    const count = this.body.sites.length;
    const supertype = read();
    let named = supertype;
    while ((named.op === "instance" || named.op === "apply") && named.operands[0]) named = named.operands[0];
    const site = this.body.sites.slice(count).find(({ term }) => term === named);
    if (site) site.kind = "implements";
    return supertype;
  }

  /**
   * Reads the arguments of a call, records it at `token`, and gives the term for its result. With no token it records
   * no edge. Arguments that pass `isContextual` (callbacks and literals) take their types from the call, so they are
   * read last, and `read` is given the type that the call wants for each.
   */
  call(
    token: Token | undefined,
    callee: Term,
    args: readonly SyntaxNode[],
    read: (node: SyntaxNode, wanted?: Term) => Term,
    isContextual: (node: SyntaxNode) => boolean = () => false,
  ): Term {
    const plain = args.map((node) => (isContextual(node) ? undefined : read(node)));
    const draft = call(
      callee,
      plain.map((value, at) => value ?? (args[at]?.child("body") ? signature(unknown) : unknown)),
    );
    const invocation = plain.includes(undefined)
      ? call(
          callee,
          args.map((node, at) => plain[at] ?? read(node, expected(draft, at))),
        )
      : draft;
    return token ? this.site("calls", token, invocation) : invocation;
  }
}
