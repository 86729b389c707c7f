/** Adds wires to a file's facts, and knows what the language's extractor made of each node. */
import { groupBy, memoize } from "@x/common";
import type { FactsBuilder } from "../../builder";
import { type Declaration, isSymbol, type Key, type Site, type Term } from "../../model";
import type { SyntaxNode } from "../../syntax";
import { declared } from "../../terms";
import { type Compound, type Expression, selectedParts, storeWire, type Wire, wireName } from "../wire";

/** A function while it is read. */
export interface Frame {
  node: SyntaxNode;
  outer: Frame | undefined;
  /** The declaration around it, or its own. */
  owner: Declaration;
  /** Its own declaration. A function with no name gets one when a wire refers to it. */
  declaration: Declaration | undefined;
  locals: Map<string, Expression>;
  returned: Expression[];
}

/** An expression while its file is read. Terms and declarations are found only for the few that are stored. */
export interface Draft extends Compound {
  node?: SyntaxNode;
  /** The declaration from which a name is looked up. */
  owner?: Declaration;
  frame?: Frame;
}

export const unknownExpression: Compound = { op: "unknown" };

/** Locals are replaced by their values, which could otherwise make an expression grow without bound. */
const maxDepth = 8;
const maxParts = 2000;
const maxHeading = 4000;

export class Recorder {
  readonly #declarations: Map<SyntaxNode, { declaration: Declaration }[]>;
  #reads: Map<SyntaxNode, number> | undefined;
  #partsLeft = 0;

  constructor(
    readonly facts: FactsBuilder,
    private readonly termOfName: (draft: Draft) => Term | undefined,
  ) {
    this.#declarations = groupBy(facts.trail.declared, ({ node }) => node);
  }

  declarationsAt(node: SyntaxNode | undefined): Declaration[] | undefined {
    return node && this.#declarations.get(node)?.map(({ declaration }) => declaration);
  }

  /** A declaration as it is written up to its body, on one line. Unlike a signature, it has room for many annotations. */
  readonly headingOf = memoize((declaration: Declaration): string => {
    const node = this.#spanOf(declaration);
    if (!node) return "";
    const body = node.child("body") ?? node.children.findLast(({ type }) => type.endsWith("body"));
    const length = Math.min((body?.startOffset ?? node.endOffset) - node.startOffset, maxHeading);
    return node.text.slice(0, length).replace(/\s+/g, " ");
  });

  #readOf(node: SyntaxNode): number {
    this.#reads ??= new Map(this.facts.trail.nodes.map((read, at) => [read, at] as const).reverse());
    return this.#reads.get(node) ?? -1;
  }

  termAt(node: SyntaxNode | undefined): Term | undefined {
    const term = node && this.facts.trail.terms[this.#readOf(node)];
    return term?.op === "unknown" ? undefined : term;
  }

  add(wire: Wire, node: SyntaxNode, parent: Declaration, keys: readonly Key[] = [], line = node): Declaration {
    const stored = { ...wire };
    for (const part of [...selectedParts, "value", "tokens"] as const) {
      const draft = wire[part];
      if (draft === undefined) continue;
      this.#partsLeft = maxParts;
      stored[part] = this.#finish(draft, 0);
    }
    const declaration = this.facts.declare("object", { text: wireName, startLine: line.startLine }, node, { parent });
    declaration.keys = keys;
    storeWire(declaration, stored);
    return declaration;
  }

  identityOf(frame: Frame): Declaration {
    const partsLeft = this.#partsLeft;
    frame.declaration ??= this.add({ is: "function" }, frame.node, frame.owner);
    this.#partsLeft = partsLeft;
    return frame.declaration;
  }

  /** Makes a symbol of a handler that is written inline, and moves the sites inside it there. */
  nameFunction(frame: Frame, name: string): void {
    if (frame.declaration && isSymbol(frame.declaration)) return;
    const { facts } = this;
    const symbol = facts.declare("function", name, frame.node, { parent: frame.owner });
    const read = this.#readOf(frame.node);
    const [first, last] = [frame.node.startLine + facts.lineOffset, frame.node.endLine + facts.lineOffset];
    // The first line also holds the call that takes the function, so there a site is told by its name.
    const opening: string[] = frame.node.text.split("\n", 1)[0]?.match(/\w+[!?]?/g) ?? [];
    const isInside = ({ line, name }: Site) => (line === first ? opening.includes(name) : line > first && line <= last);
    const sites =
      read < 0
        ? facts.body.sites.filter(isInside)
        : facts.body.sites.slice(facts.trail.firstSites[read], facts.trail.lastSites[read]);
    const around = new Set<Declaration>();
    for (let owner = symbol.parent; owner; owner = owner.parent) around.add(owner);
    for (const site of sites) if (around.has(site.source)) site.source = symbol;
    for (const inner of facts.outline.declarations) {
      const span = inner.name === wireName ? this.#spanOf(inner) : undefined;
      const isWithin = span && span.startOffset > frame.node.startOffset && span.endOffset <= frame.node.endOffset;
      if (isWithin && inner.parent && around.has(inner.parent) && !inner.type) inner.type = declared(symbol);
    }
    frame.declaration = symbol;
  }

  readonly #spans = new Map<Declaration, SyntaxNode>();

  #spanOf(declaration: Declaration): SyntaxNode | undefined {
    for (const one of this.facts.trail.declared.slice(this.#spans.size)) this.#spans.set(one.declaration, one.node);
    return this.#spans.get(declaration);
  }

  #finish(expression: Expression, depth: number): Expression {
    if (typeof expression === "string") return expression;
    if (depth > maxDepth || this.#partsLeft-- < 0) return unknownExpression;
    const { node, owner: _, frame, parts, receiver, ...rest } = expression as Draft;
    const finished: Compound = rest;
    if (frame) finished.term = declared(this.identityOf(frame));
    else if (node) finished.term ??= this.termAt(node) ?? this.termOfName(expression);
    if (parts) finished.parts = parts.map((part) => this.#finish(part, depth + (rest.op === "call" ? 3 : 1)));
    if (receiver && (rest.op === "call" || (receiver as Draft).op === "parameter"))
      finished.receiver = this.#finish(receiver, depth + 3);
    return finished;
  }
}
