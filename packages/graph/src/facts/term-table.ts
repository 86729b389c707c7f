import { withRoom } from "@x/common";
import { mix } from "./hash";
import { bindingOf, type NameUse } from "./locals";
import { bringsNames, type Declaration, type NameRules, operations, type Term } from "./model";
import { unknown } from "./terms";

/** A list of numbers that is being written. A string is written as its position in a table of strings. */
export class Tape {
  readonly numbers: number[] = [];
  readonly texts = new Map<string, number>();

  text(value: string): number {
    const known = this.texts.get(value);
    if (known !== undefined) return known;
    this.texts.set(value, this.texts.size);
    return this.texts.size - 1;
  }

  list(values: readonly number[]): void {
    this.numbers.push(values.length);
    for (const value of values) this.numbers.push(value);
  }
}

/** A longer chain of values that depend on each other is cut, so that neither packing nor resolution overflows. */
const maxTermDepth = 200;
const opcodes = new Map(operations.map((op, code) => [op, code]));
const reading = -1;
const headLength = 5;
/** Each table takes over the memory of the last, because growing it again for every file is slow. */
let spareRecords = new Int32Array(1024);

/** Numbers terms so that equal ones are stored and resolved once, and replaces local names by their values. */
export class TermTable {
  tape = new Tape();
  #count = 0;
  /** A record for each numbered term: its number, where the last record with the same hash starts, and its content. */
  #records = spareRecords;
  #recordsEnd = 0;
  readonly #names = new Tape();
  /** For each hash, where its latest record starts. */
  readonly #latest = new Map<number, number>();
  /** A stack of the contents of the terms that are being added. */
  readonly #pending: number[] = [];
  #pendingEnd = 0;
  readonly #marked: Term[] = [];

  constructor(
    private readonly indexes: Map<Declaration, number>,
    private readonly rules: NameRules,
  ) {}

  /** The term that a local name stands for. */
  follow(term: Term): Term {
    const { op, name, detail, block, moment } = term as NameUse;
    if (op !== "name" || !block) return term;
    return bindingOf(name, detail, block, moment, this.rules.hoists ?? false)?.term ?? term;
  }

  add(written: Term, depth = 0): number {
    const term = this.follow(written);
    const known = term.memo as number | undefined;
    if (known === reading || (known === undefined && depth > maxTermDepth)) return this.add(unknown);
    if (known !== undefined) return known;
    term.memo = reading;
    this.#marked.push(term);
    const context = term.op === "name" ? this.#lookupContext(term.declaration) : term.declaration;
    const declaration = context ? (this.indexes.get(context) ?? 0) + 1 : 0;
    const pending = this.#pending;
    const start = this.#pendingEnd;
    const { operands } = term;
    pending[start] = opcodes.get(term.op) ?? 0;
    pending[start + 1] = term.name === "" ? -1 : this.#names.text(term.name);
    pending[start + 2] = term.detail;
    pending[start + 3] = declaration;
    pending[start + 4] = operands.length;
    this.#pendingEnd += headLength;
    for (const operand of operands) {
      const number = this.add(operand, depth + 1);
      pending[this.#pendingEnd++] = number;
    }
    const index = this.#intern(start, term.name);
    this.#pendingEnd = start;
    term.memo = index;
    return index;
  }

  /** Clears the numbers that were cached on the terms, because constants such as `unknown` serve the next file too. */
  release(): void {
    for (const term of this.#marked) term.memo = undefined;
    spareRecords = this.#records;
  }

  /** Numbers the term whose content lies in `#pending` from `start`. */
  #intern(start: number, name: string): number {
    const pending = this.#pending;
    const length = this.#pendingEnd - start;
    let hash = 0;
    for (let at = 0; at < length; at++) hash = mix(hash + 1, pending[start + at] ?? 0);
    const latest = this.#latest.get(hash) ?? -1;
    for (let known = latest; known >= 0; known = this.#records[known + 1] ?? -1) {
      let same = 0;
      while (same < length && this.#records[known + 2 + same] === pending[start + same]) same++;
      if (same === length) return this.#records[known] ?? 0;
    }
    const index = this.#count++;
    const record = this.#recordsEnd;
    this.#recordsEnd += 2 + length;
    const records = withRoom(this.#records, this.#recordsEnd);
    this.#records = records;
    records[record] = index;
    records[record + 1] = latest;
    this.#latest.set(hash, record);
    for (let at = 0; at < length; at++) {
      const word = pending[start + at] ?? 0;
      records[record + 2 + at] = word;
      // An operand is stored as its distance back, which is small and compresses well.
      this.tape.numbers.push(at === 1 ? this.tape.text(name) : at < headLength ? word : index - word);
    }
    return index;
  }

  /** Skips owners that bring no names into scope, so that a name is looked up once for all their uses. */
  #lookupContext(owner: Declaration | undefined): Declaration | undefined {
    let context = owner;
    while (context?.parent && !bringsNames(context, this.rules)) context = context.parent;
    return context;
  }
}
