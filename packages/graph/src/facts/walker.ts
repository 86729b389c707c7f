import type { ParsedFile } from "@x/chunker/internal";
import { memoize } from "@x/common";
import type { FactsBuilder } from "./builder";
import type { Term } from "./model";
import { firstPart, type SyntaxNode } from "./syntax";
import { unknown } from "./terms";

/** Records what a node declares and uses. It returns the node's value, if it has one; `wanted` is the type expected. */
// biome-ignore lint/suspicious/noConfusingVoidType: readers of statements return nothing
export type Reader<Self> = (walker: Self, node: SyntaxNode, wanted?: Term) => Term | void;
export type Readers<Self> = Record<string, Reader<Self>>;

const tableOf = memoize((readers: Readers<never>) => new Map(Object.entries(readers)), new WeakMap());

/** Walks a syntax tree with a reader for each type of node. A node with no reader has its children read. */
export class Walker {
  /** The function being read: the result that it declares, and the values that it returns. */
  result: { wanted: Term | undefined; returned: Term[] } = { wanted: undefined, returned: [] };
  readonly #readers: Map<string, Reader<never>>;

  constructor(
    readonly facts: FactsBuilder,
    readonly parsed: ParsedFile,
    readers: Readers<never>,
  ) {
    this.#readers = tableOf(readers);
  }

  readonly read = (node: SyntaxNode | undefined, wanted?: Term): Term => {
    if (!node) return unknown;
    const reader = this.#readers.get(node.type) as Reader<this> | undefined;
    if (!reader) {
      this.readChildren(node);
      return unknown;
    }
    const firstSite = this.facts.body.sites.length;
    return this.noteTerm(node, reader(this, node, wanted) ?? unknown, firstSite);
  };

  /** Keeps a node's term for the wiring. A reader calls it for a node that it reads by other means than `read`. */
  noteTerm(node: SyntaxNode, term: Term, firstSite = this.facts.body.sites.length): Term {
    const { trail, body } = this.facts;
    trail.nodes.push(node);
    trail.terms.push(term);
    trail.firstSites.push(firstSite);
    trail.lastSites.push(body.sites.length);
    return term;
  }

  readChildren(node: SyntaxNode | undefined): void {
    if (node) for (const child of node.children) if (child.isNamed) this.read(child);
  }

  readAll(nodes: readonly SyntaxNode[]): Term[] {
    return nodes.map((node) => this.read(node));
  }

  /** Reads a function's body, and gives the values that it returns. */
  returnsOf(wanted: Term | undefined, read: () => void): Term[] {
    const outer = this.result;
    const returned: Term[] = [];
    this.result = { wanted, returned };
    read();
    this.result = outer;
    return returned;
  }
}

/** One reader for several types of node, which are separated by spaces. */
export const forTypes = <Self>(types: string, reader: Reader<Self>): Readers<Self> =>
  Object.fromEntries(types.split(" ").map((type) => [type, reader]));

/** A reader that ignores a node and all that is inside it. */
export const skip = (): void => {};

/** A reader for a node whose local names end with it. */
export const inBlock: Reader<Walker> = (walker, node) => walker.facts.locals.inBlock(() => walker.readChildren(node));

/** Reads the children, and has a value that does not depend on them. */
export const yielding =
  (value: Term): Reader<Walker> =>
  (walker, node) => {
    walker.readChildren(node);
    return value;
  };

/** Has the value of its first child. */
export const passThrough: Reader<Walker> = (walker, node, wanted) => walker.read(firstPart(node), wanted);
