/** Walks a syntax tree, and gives each node's value as an expression. Local variables are replaced by their values. */
import type { FactsBuilder } from "../../builder";
import { type Declaration, isFunction, isSymbol, isVariable, Space, type Term } from "../../model";
import { partsOf, type SyntaxNode } from "../../syntax";
import { call, member, moduleNamed } from "../../terms";
import { type Compound, type Expression, isOp, nullName, receiverName } from "../wire";
import { type Invocation, invocationOf, lastWord } from "./invocations";
import { type Draft, type Frame, Recorder, unknownExpression } from "./recorder";
import { isAmong, partOf, type Role, rolesOf, type WiringSyntax, wordsOf } from "./syntax";
import { binaryOf, joinOf, templateOf, textBuiltBy, unquote } from "./texts";

/** What the walk reports. A call's result may be replaced. */
export interface Visitor {
  call(invocation: Invocation, value: Draft): Expression;
  /** A call that has the value of its first argument. */
  transparentCall(invocation: Invocation): void;
  /** Whether a piece of code spells a call that could register a route. */
  mayRegister(node: SyntaxNode): boolean;
  annotation(invocation: Invocation): void;
  object(node: SyntaxNode, value: Draft): Expression;
  entry(node: SyntaxNode, key: SyntaxNode, value: SyntaxNode): void;
  declaration(declaration: Declaration, node: SyntaxNode): void;
  value(holder: Declaration, value: Expression, node: SyntaxNode): void;
  /** A text that a constructor gives to a field which its class does not declare. */
  inheritedField(name: string, value: string, node: SyntaxNode): void;
  /** An assignment to a field, which only resolution can find. */
  fieldValue(target: SyntaxNode, value: Expression): void;
}

/** A function that may build a URL is read even in a file that uses no framework, if it is short. */
const buildsUrl = ({ startOffset, endOffset, text }: SyntaxNode) =>
  endOffset - startOffset < 1000 && /["'`}]\/\w|\bURL\(|\bsuper\([^)]*["'`]/.test(text);

/** The name of a variable, field or function that may hold a URL, or a part of one. */
export const urlNames = /(url|uri|path|endpoint|route|prefix|base|resource)$/i;

const isLiteral = (value: Expression): boolean =>
  typeof value === "string" || (value.op === "list" && (value.parts ?? []).every(isLiteral));

/** What a literal gives to a field. Go's literals are lists. */
function fieldOf(literal: Expression, name: string): Expression | undefined {
  const entries = isOp(literal, "object") || isOp(literal, "list") ? (literal.parts as Draft[]) : [];
  return entries.findLast((one) => one.op === "named" && one.name === name)?.parts?.[0];
}

/** A condition that asks only whether a name has a value, as `id !== null` does. */
const presenceTest = /^\(?([\w$]+)(?: ?(?:!==?|is not) ?(?:null|undefined|None))?\)?$/;
const nullLiteral = /^(null|undefined|none)$/;
const nullExpression: Compound = { op: "unknown", name: nullName };

export class ExpressionReader {
  readonly recorder: Recorder;
  owner: Declaration;
  frame: Frame | undefined;
  readonly #roles: Map<string, Role>;
  #values = new Map<SyntaxNode, Expression>();
  readonly #variables = new Map<string, Declaration>();
  /** The lists that variables outside functions are given. */
  readonly #lists = new Map<string, Draft>();
  /** Variables outside any function that are not declarations, as in C#'s top-level statements. */
  readonly #scriptLocals = new Map<string, Expression>();
  /** The parameter that must have a value for the code at hand to run. */
  #guard: Compound | undefined;
  /** For each local that the branch being read assigns, what it held before. */
  #replaced: Map<string, Expression | undefined> | undefined;
  readonly #framed = new Set<Declaration>();

  /** Without `isThorough`, nothing inside a block of code is read. That is enough to find a file's constants. */
  constructor(
    readonly facts: FactsBuilder,
    readonly syntax: WiringSyntax,
    private readonly visitor: Visitor,
    private readonly isThorough: boolean,
  ) {
    this.recorder = new Recorder(facts, (draft) => this.#termOf(draft));
    this.owner = facts.file;
    this.#roles = rolesOf(syntax);
  }

  roleOf(node: SyntaxNode | undefined): Role | undefined {
    return node && this.#roles.get(node.type);
  }

  /** The term for a name that the extractor did not read by itself. */
  #termOf({ op, name = "", owner, receiver }: Draft): Term | undefined {
    if (op !== "name" && op !== "call") return undefined;
    if (op === "name" && !receiver && wordsOf(this.syntax.moduleWords).includes(name)) {
      let module = owner;
      while (module && module.kind !== "module") module = module.parent;
      return moduleNamed(name, module ?? this.facts.file);
    }
    const from = receiver as Draft | undefined;
    const holder = from && (this.recorder.termAt(from.node) ?? this.#termOf(from));
    if (from && !holder) return undefined;
    const named = holder ? member(holder, name) : this.facts.locals.use(name, Space.value, owner ?? this.facts.file);
    return op === "call" ? call(named) : named;
  }

  readonly read = (node: SyntaxNode | undefined): Expression => {
    if (!node) return unknownExpression;
    const known = this.#values.get(node);
    if (known !== undefined) return known;
    const outer = this.owner;
    const declarations = this.recorder.declarationsAt(node) ?? [];
    for (const one of declarations) if (isVariable(one)) this.#variables.set(`${one.parent?.id} ${one.name}`, one);
    // A language may declare hidden companions at the same node, as Kotlin does for Java's sake.
    const written = declarations.length > 1 ? declarations.filter(isSymbol) : declarations;
    if (written.length === 1 && written[0]?.kind !== "alias") this.owner = written[0] ?? outer;
    const value = this.#compute(node, declarations);
    for (const declaration of declarations) this.visitor.declaration(declaration, node);
    this.owner = outer;
    if (value !== unknownExpression || node.children.length > 0) this.#values.set(node, value);
    return value;
  };

  #compute(node: SyntaxNode, declarations: readonly Declaration[]): Expression {
    const { syntax } = this;
    const { type } = node;
    switch (this.#roles.get(type)) {
      case "names": {
        const qualifier = partOf(node, syntax.qualifier);
        if (qualifier) return this.#member(node, this.read(qualifier), node.text);
        const local = this.#local(node.text) as Draft | undefined;
        // The term of this use gives a parameter's type.
        return local?.op === "parameter" ? ({ ...local, node } as Draft) : (local ?? this.#name(node, node.text));
      }
      case "members": {
        const [owner, name] = (syntax.members[type] ?? []).map((part) => partOf(node, part));
        return this.#member(node, this.read(owner), name?.text ?? "");
      }
      case "strings": {
        const inner = node.children.filter((child) => this.roleOf(child) === "interpolations");
        return templateOf(node, inner, (part) =>
          part.children.length > 0 ? this.read(partOf(part, 0)) : this.#name(part, part.text),
        );
      }
      case "joins":
        return joinOf(partsOf(node).map(this.read));
      case "binaries":
        return binaryOf(syntax, node, this.read);
      case "lists":
        return { op: "list", parts: partsOf(node).map(this.read) };
      case "objects": {
        const object: Draft = { op: "object", parts: partsOf(node).map((entry) => this.#entry(entry)) };
        // A rule's selectors read the object again.
        this.#values.set(node, object);
        return this.visitor.object(node, object);
      }
      case "pairs": {
        const [name, written] = (syntax.pairs[type] ?? []).map((part) => partOf(node, part));
        const value = this.read(written);
        if (declarations[0] && isVariable(declarations[0])) this.visitor.value(declarations[0], value, node);
        if (!name || !written || name === written) return value;
        this.visitor.entry(node, name, written);
        return { op: "named", name: unquote(name.text).replace(/:$/, ""), parts: [value] };
      }
      case "wrappers":
        return this.read(partOf(node, syntax.wrappers[type]));
      case "conditionals":
        this.#readChildren(node);
        return { op: "list", parts: syntax.conditionals?.[type]?.map((part) => this.read(partOf(node, part))) };
      case "assignments":
        return this.#assignment(node, declarations);
      case "functions":
        return this.#function(node);
      case "iterations":
        if (!this.#unrollStatement(node)) this.#readChildren(node);
        return unknownExpression;
      case "branches":
        this.#branch(node);
        return unknownExpression;
      case "returns": {
        // PHP also returns from the top of a file, where there is no frame.
        const value = this.read(partOf(node, 0));
        this.frame?.returned.push(value);
        return unknownExpression;
      }
      case "calls":
        return this.#call(node);
      case "annotations": {
        const invocation = this.isThorough ? invocationOf(this.syntax, node) : undefined;
        if (invocation) this.visitor.annotation({ ...invocation, node });
        return unknownExpression;
      }
      default:
        this.#readChildren(node);
        return unknownExpression;
    }
  }

  #branch(node: SyntaxNode): void {
    const [outer, replaced] = [this.#replaced, new Map<string, Expression | undefined>()];
    const outerGuard = this.#guard;
    const tested = node.child("alternative") ? undefined : presenceTest.exec(node.child("condition")?.text ?? "")?.[1];
    const local = tested === undefined ? undefined : this.#local(tested);
    if (isOp(local, "parameter")) this.#guard = local;
    this.#replaced = replaced;
    this.#readChildren(node);
    this.#replaced = outer;
    this.#guard = outerGuard;
    for (const [name, before] of replaced) {
      const after = this.frame?.locals.get(name);
      if (outer && !outer.has(name)) outer.set(name, before);
      if (before && after !== undefined && [before, after].every(isLiteral))
        this.frame?.locals.set(name, { op: "list", parts: [before, after] });
    }
  }

  #readChildren(node: SyntaxNode): void {
    for (const child of node.children) if (child.isNamed && child.children.length > 0) this.read(child);
  }

  #name(node: SyntaxNode, name: string): Draft {
    return { op: "name", name, node, owner: this.owner };
  }

  #member(node: SyntaxNode, receiver: Expression, name: string): Expression {
    if (wordsOf(this.syntax.transparentMembers).includes(name))
      return { op: "first", name: (receiver as Draft).name, parts: [this.#name(node, name), receiver] };
    return fieldOf(receiver, name) ?? { ...this.#name(node, name), receiver };
  }

  /**
   * Reads a loop that registers routes once for each item of a literal list, so that the fields of one item stay
   * together. False if it is no such loop.
   */
  #unroll(list: Expression, body: SyntaxNode, readWith: (item: Expression) => void): boolean {
    const { op, parts = [] } =
      (isOp(list, "name") && !list.receiver && this.#lists.get(list.name ?? "")) || (list as Draft);
    if (op !== "list" || parts.length === 0 || !this.visitor.mayRegister(body)) return false;
    const values = this.#values;
    for (const item of parts) {
      this.#values = new Map();
      readWith(item);
    }
    this.#values = values;
    return true;
  }

  #unrollStatement(node: SyntaxNode): boolean {
    const [variable, list, body] = (this.syntax.iterations?.[node.type] ?? []).map((part) => partOf(node, part));
    if (!variable || !body) return false;
    const locals = this.frame?.locals ?? this.#scriptLocals;
    const before = [...locals];
    const isUnrolled = this.#unroll(this.read(list), body, (item) => {
      this.#bind(locals, variable, item);
      this.read(body);
    });
    if (!isUnrolled) return false;
    locals.clear();
    for (const [name, value] of before) locals.set(name, value);
    return true;
  }

  /** A pattern takes a list apart by position, and an object by name. */
  #bind(locals: Map<string, Expression>, pattern: SyntaxNode, value: Expression): void {
    const names = this.roleOf(pattern) === "names" ? [] : partsOf(pattern);
    if (names.length === 0) locals.set(pattern.text, value);
    for (const [at, name] of names.entries()) {
      const part = isOp(value, "list") ? value.parts?.[at] : fieldOf(value, name.text);
      locals.set(name.text, part ?? unknownExpression);
    }
  }

  #local(name: string): Expression | undefined {
    let frame = this.frame;
    while (frame && !frame.locals.has(name)) frame = frame.outer;
    return (frame?.locals ?? this.#scriptLocals).get(name);
  }

  /** An entry with no key, such as `{ url }` or a method, is named after its value. */
  #entry(node: SyntaxNode): Expression {
    const value = this.read(node);
    const role = this.roleOf(node);
    const name = role === "names" ? node : role === "functions" ? node.child("name") : undefined;
    return name ? { op: "named", name: name.text, parts: [value] } : value;
  }

  #call(node: SyntaxNode): Expression {
    const invocation = invocationOf(this.syntax, node);
    if (!invocation) return unknownExpression;
    const { syntax } = this;
    const { name, token } = invocation;
    const receiver = invocation.receiver && this.read(invocation.receiver);
    if (name === "" || this.roleOf(token) === "calls") this.read(token);
    const [callback] = invocation.arguments;
    if (receiver && callback && isAmong(syntax.loops, name) && this.roleOf(callback) === "functions") {
      if (this.#unroll(receiver, callback, (item) => this.#function(callback, item))) return unknownExpression;
    }
    const parts = invocation.arguments.map((one) => (nullLiteral.test(one.type) ? nullExpression : this.read(one)));
    const list =
      isAmong(syntax.appendingMethods, name) && this.#variables.get(`${this.owner.id} ${invocation.receiver?.text}`);
    if (list) this.visitor.value(list, { op: "list", parts }, node);
    if (!receiver && isAmong(syntax.namingFunctions, name)) return lastWord(callback?.text ?? "");
    if (receiver !== undefined && isAmong(syntax.transparentMethods, name)) return receiver;
    if (parts[0] !== undefined && !receiver && isAmong(syntax.transparentFunctions, name)) {
      this.visitor.transparentCall(invocation);
      return parts[0];
    }
    return (
      textBuiltBy(syntax, name, receiver, parts) ??
      this.visitor.call(invocation, { op: "call", name, node, owner: this.owner, receiver, parts })
    );
  }

  #assignment(node: SyntaxNode, declarations: readonly Declaration[]): Expression {
    const [written, source] = (this.syntax.assignments[node.type] ?? []).map((part) => partOf(node, part));
    const target = this.roleOf(written) === "lists" ? partOf(written, 0) : written;
    const value = this.read(this.roleOf(written) === "lists" ? (partOf(source, 0) ?? source) : source);
    if (!source) this.#readChildren(node);
    const name = lastWord(target?.text ?? "");
    const isAdded = node.children.some(({ type }) => type === "+=" || type === ".=");
    const around = this.owner.name === name ? this.owner : undefined;
    const holder = (target ? declarations.find((one) => one.name === name) : declarations[0]) ?? around;
    if (holder && isVariable(holder)) {
      if ((value as Draft).op === "list") this.#lists.set(name, value as Draft);
      if (source) this.visitor.value(holder, value, node);
    } else if (this.frame && target && this.roleOf(target) !== "members") {
      const before = isAdded ? this.#local(target.text) : undefined;
      // The extractor knows more than this walk of a value that it cannot read, such as its type.
      const held = value === unknownExpression ? this.#name(source ?? target, name) : value;
      if (!isAdded && declarations.length === 0 && this.#replaced?.has(target.text) === false)
        this.#replaced.set(target.text, this.frame.locals.get(target.text));
      const added: Expression = this.#guard ? { op: "ifGiven", parts: [this.#guard, held] } : held;
      this.frame.locals.set(target.text, before ? { op: "join", parts: [before, added] } : held);
    } else if (source) {
      const isOwnField = this.owner.kind === "constructor" && /^(this|self)\.[\w#$]+$/.test(target?.text ?? "");
      const variable = this.#variables.get(`${(isOwnField ? this.owner.parent : this.owner)?.id} ${name}`);
      if (variable) this.visitor.value(variable, value, node);
      else if (isOwnField && typeof value === "string") this.visitor.inheritedField(name, value, node);
      else if (target && this.roleOf(target) === "members") this.visitor.fieldValue(target, value);
      else if (target && this.owner === this.facts.file && this.roleOf(target) === "names" && declarations.length === 0)
        this.#scriptLocals.set(target.text, value);
    }
    return value;
  }

  #function(node: SyntaxNode, firstArgument?: Expression): Expression {
    const [list, body] = (this.syntax.functions[node.type] ?? []).map((part) => partOf(node, part));
    const { owner } = this;
    const declaration = isFunction(owner) && !this.#framed.has(owner) ? owner : undefined;
    this.#framed.add(owner);
    const frame: Frame = { node, outer: this.frame, owner, declaration, locals: new Map(), returned: [] };
    const self: Draft = { op: "wire", name: declaration?.name, frame };
    const isLone = list && this.roleOf(list) === "names";
    const parameters = isLone
      ? [list]
      : partsOf(list ?? node.child("parameter")?.parent).filter((one) => list || one.field === "parameter");
    const { receiverModifier } = this.syntax;
    const extended =
      receiverModifier && parameters[0]?.text.startsWith(`${receiverModifier} `) ? parameters[0] : undefined;
    if (extended) {
      const type = extended.child("type")?.text;
      frame.locals.set(lastWord(extended.text), {
        op: "parameter",
        name: receiverName,
        type,
        position: -1,
        parts: [self],
      });
    }
    for (const [position, parameter] of parameters
      .filter(({ text }) => !/^(&?(mut )?self|cls|this\b.*)$/s.test(text))
      .entries()) {
      const token = parameter.child("name") ?? parameter.child("pattern");
      const name = token?.text ?? /[\w$]+/.exec(parameter.text)?.[0] ?? "";
      const type = parameter.child("type")?.text.slice(0, 80);
      const value = { op: "parameter", name, type, position, parts: [self] } as const;
      frame.locals.set(name, value);
      if (position === 0 && firstArgument) this.#bind(frame.locals, token ?? parameter, firstArgument);
      // A constructor's parameter may declare a field.
      const field = urlNames.test(name) ? this.recorder.declarationsAt(parameter)?.find(isVariable) : undefined;
      if (field) this.visitor.value(field, value, parameter);
    }
    if (!this.isThorough && !(body && buildsUrl(body))) return self;
    this.frame = frame;
    this.#readChildren(node);
    const isValued = body && wordsOf(this.syntax.valuedBlocks).includes(body.type);
    frame.returned.push(this.read(isValued ? partOf(body, -1) : body));
    this.frame = frame.outer;
    for (const value of declaration ? frame.returned : [])
      if (declaration) this.visitor.value(declaration, value, node);
    return self;
  }
}
