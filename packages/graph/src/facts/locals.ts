/** Tracks local variables while a file is read, so that each use can be replaced by the value that it has there. */
import { type Declaration, nothing, Space, type Term } from "./model";
import { local, union } from "./terms";

/** One value that a local name has. Each assignment makes a new binding. */
export interface Binding {
  term: Term;
  /** Uses see it from this moment on. Moments count the bindings of the file, and a hoisted binding has 0. */
  since: number;
  meaning: "value" | "type" | "both";
}

/** A lexical block. Names that no block binds are left for resolution. */
export interface Block {
  parent: Block | undefined;
  /** Whether what is declared here is local, rather than a member of the owner. */
  isLocal: boolean;
  bindings: Map<string, Binding[]> | undefined;
}

/** A use of a name. It is matched with a binding once the whole file has been read, because bindings can be hoisted. */
export interface NameUse extends Term {
  block: Block;
  moment: number;
}

const fits = ({ meaning }: Binding, space: number) =>
  space === Space.type ? meaning !== "value" : space !== Space.method && (meaning !== "type" || space === Space.data);

/** Finds the binding of a use: in the nearest block, the latest before the use or else, with `hoists`, the first. */
export function bindingOf(name: string, space: number, from: Block, moment: number, hoists: boolean) {
  for (let block: Block | undefined = from; block; block = block.parent) {
    const bindings = block.bindings?.get(name);
    if (!bindings) continue;
    const found =
      bindings.findLast((binding) => binding.since <= moment && fits(binding, space)) ??
      (hoists ? bindings.find((binding) => fits(binding, space)) : undefined);
    if (found) return found;
  }
  return undefined;
}

interface Rebinding {
  before: Term | undefined;
  /** Set while the only change is a test of the variable's type. */
  narrowed: boolean;
}

/** The local names of a file while it is read. */
export class Locals {
  block: Block = { parent: undefined, isLocal: false, bindings: undefined };
  /** Every name that some block of the file binds. */
  readonly boundNames = new Set<string>();
  #moment = 1;
  #branch: { block: Block; rebound: Map<string, Rebinding> } | undefined;

  inBlock<Result>(read: () => Result, isLocal = true): Result {
    const outer = this.block;
    this.block = { parent: outer, isLocal, bindings: undefined };
    const result = read();
    this.block = outer;
    return result;
  }

  /** Reads code that may not run. Afterwards a variable that it assigned has either its old value or its new. */
  inBranch(read: () => void): void {
    const outer = this.#branch;
    const rebound = new Map<string, Rebinding>();
    this.#branch = { block: this.block, rebound };
    read();
    const merged = [...rebound].map(([name, { before, narrowed }]) => {
      const after = this.current(name);
      return { name, before, narrowed, value: narrowed ? before : before && after && local(union([before, after])) };
    });
    this.#branch = undefined;
    for (const { name, value } of merged) if (value) this.bind(name, value);
    this.#branch = outer;
    if (outer?.block !== this.block) return;
    for (const { name, before, narrowed } of merged) {
      if (!narrowed) outer.rebound.set(name, { before: (outer.rebound.get(name) ?? { before }).before, narrowed });
    }
  }

  /** Gives a name a value from here to the end of the block. */
  bind(name: string, term: Term, meaning: Binding["meaning"] = "value", { hoisted = false, block = this.block } = {}) {
    if (this.#branch?.block === block) {
      const earlier = this.#branch.rebound.get(name);
      this.#branch.rebound.set(name, { before: earlier ? earlier.before : this.current(name), narrowed: false });
    }
    this.boundNames.add(name);
    block.bindings ??= new Map();
    const binding = { term, since: hoisted ? 0 : ++this.#moment, meaning };
    const bindings = block.bindings.get(name);
    if (bindings) bindings.push(binding);
    else block.bindings.set(name, [binding]);
  }

  /** Binds a variable or a parameter. */
  variable(name: string, value: Term): void {
    this.bind(name, local(value));
  }

  /** Gives a variable a more exact type for the rest of the branch or block. */
  narrow(name: string, value: Term): void {
    if (!this.current(name)) return;
    const isFirst = !this.#branch?.rebound.has(name);
    this.variable(name, value);
    const rebinding = this.#branch?.rebound.get(name);
    if (rebinding && isFirst) rebinding.narrowed = true;
  }

  /** What the name is bound to at this point. */
  current(name: string, space: Space = Space.value): Term | undefined {
    return bindingOf(name, space, this.block, this.#moment, false)?.term;
  }

  use(name: string, space: Space, declaration: Declaration): NameUse {
    return {
      op: "name",
      name,
      detail: space,
      operands: nothing,
      declaration,
      memo: undefined,
      block: this.block,
      moment: this.#moment,
    };
  }
}
