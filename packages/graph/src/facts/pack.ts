import { deflateRawSync } from "node:zlib";
import type { FactsBuilder } from "./builder";
import { bindingOf, type NameUse } from "./locals";
import { type Declaration, declarationKinds, Flag, has, operations, type Scope, siteKinds, type Term } from "./model";
import { unknown } from "./terms";

/** The facts of a file as they cross threads and lie in the database. `unpack.ts` reads them. */
export interface PreparedGraphFile {
  path: string;
  outline: Uint8Array;
  /** Absent for a file with no code in the graph. */
  body: Uint8Array | undefined;
}

/** How a language's names behave, as far as packing needs to know. */
export interface NameRules {
  /** A local is in scope throughout its block, even before its declaration. */
  hoists?: boolean;
  /** Inside a type, its members are in scope without a receiver. */
  implicitMembers?: boolean;
}

/** A list of numbers, in which a text is its position in a table. */
class Tape {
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

// A copy, because zlib's buffers are views of larger ones, which would cross threads whole.
const compress = (value: unknown) => new Uint8Array(deflateRawSync(JSON.stringify(value), { level: 2 }));

const reading = -1;
/** A longer chain of values that depend on each other is cut, so that neither packing nor resolution overflows. */
const maxTermDepth = 200;

/** Numbers terms so that equal ones are stored and resolved once, and replaces local names by their values. */
class TermTable {
  tape = new Tape();
  #count = 0;
  readonly #byIdentity = new Map<Term, number>();
  readonly #byContent = new Map<string, number>();

  constructor(
    private readonly indexes: Map<Declaration, number>,
    private readonly rules: NameRules,
  ) {}

  /** The term that a local name stands for. */
  follow(term: Term): Term {
    if (!("block" in term)) return term;
    const { name, detail, block, moment } = term as NameUse;
    return bindingOf(name, detail, block, moment, this.rules.hoists ?? false)?.term ?? term;
  }

  add(written: Term, depth = 0): number {
    const term = this.follow(written);
    const known = this.#byIdentity.get(term);
    if (known === reading || (known === undefined && depth > maxTermDepth)) return this.add(unknown);
    if (known !== undefined) return known;
    if (term.operands.length === 0) return this.#intern(term, []);
    this.#byIdentity.set(term, reading);
    const index = this.#intern(
      term,
      term.operands.map((operand) => this.add(operand, depth + 1)),
    );
    this.#byIdentity.set(term, index);
    return index;
  }

  #intern(term: Term, operands: number[]): number {
    const context = term.op === "name" ? this.#lookupContext(term.declaration) : term.declaration;
    const declaration = context ? (this.indexes.get(context) ?? 0) + 1 : 0;
    const op = operations.indexOf(term.op);
    const content = `${op} ${term.detail} ${declaration} ${operands} ${term.name}`;
    const known = this.#byContent.get(content);
    if (known !== undefined) return known;
    this.#byContent.set(content, this.#count);
    this.tape.numbers.push(op, this.tape.text(term.name), term.detail, declaration);
    this.tape.list(operands.map((operand) => this.#count - operand));
    return this.#count++;
  }

  /** Skips owners that bring no names into scope, so that a name is looked up once for all their uses. */
  #lookupContext(owner: Declaration | undefined): Declaration | undefined {
    let context = owner;
    while (context?.parent && !bringsNames(context, this.rules)) context = context.parent;
    return context;
  }
}

export function bringsNames(owner: Declaration, { implicitMembers }: NameRules): boolean {
  if (owner.kind === "module" || owner.kind === "file" || has(owner, Flag.wildcards)) return true;
  return implicitMembers === true && ["class", "interface", "enum", "object", "extension"].includes(owner.kind);
}

function packDeclarations(declarations: Declaration[], indexes: Map<Declaration, number>, terms: TermTable): number[] {
  const tape = new Tape();
  const text = (value: string) => terms.tape.text(value);
  const owners = new Map(declarations.map((declaration, index) => [declaration.id, index]));
  const scopeOf = (scope: Scope | undefined) =>
    scope === undefined ? 0 : typeof scope === "string" ? text(scope) + 1 : -1 - (owners.get(scope) ?? 0);
  const termsOf = (list: readonly Term[]) => list.map((term) => terms.add(term));
  for (const declaration of declarations) {
    const { id, kind, name, flags, parent, scope, inner, type, required, shape } = declaration;
    tape.numbers.push(id, declarationKinds.indexOf(kind), text(name), flags, parent ? (indexes.get(parent) ?? 0) : -1);
    tape.numbers.push(scopeOf(scope), inner === id ? 0 : scopeOf(inner), type ? terms.add(type) : -1);
    tape.numbers.push(required, text(shape));
    tape.list(termsOf(declaration.bases));
    tape.list(termsOf(declaration.typeParameters));
    tape.list(termsOf(declaration.parameters));
    tape.list(declaration.keys.flatMap((key) => [scopeOf(key[0]), text(key[1])]));
  }
  return tape.numbers;
}

/** Locals and type parameters get no edges. */
const isWorthMention = ({ op, declaration }: Term) =>
  op === "name" || op === "member" || (op === "declared" && declaration?.kind !== "typeParameter");

function packSites({ body }: FactsBuilder, indexes: Map<Declaration, number>, terms: TermTable): number[] {
  const numbers: number[] = [];
  let [lastLine, lastTerm] = [0, 0];
  for (const { kind, source, name, line, term } of body.sites) {
    if (kind === "references" && !isWorthMention(terms.follow(term))) continue;
    const index = terms.add(term);
    numbers.push(siteKinds.indexOf(kind), indexes.get(source) ?? 0, terms.tape.text(name));
    numbers.push(line - lastLine, index - lastTerm);
    [lastLine, lastTerm] = [line, index];
  }
  return numbers;
}

export function pack(facts: FactsBuilder, rules: NameRules): PreparedGraphFile {
  const { path, language, declarations, settings } = facts.outline;
  const indexes = new Map(declarations.map((declaration, index) => [declaration, index]));
  const terms = new TermTable(indexes, rules);
  const declared = packDeclarations(declarations, indexes, terms);
  const outline = compress([language, [...terms.tape.texts.keys()], declared, terms.tape.numbers, settings]);
  if (!language) return { path, outline, body: undefined };

  terms.tape = new Tape();
  const sites = packSites(facts, indexes, terms);
  const { positions, damaged } = facts.body;
  const lines = positions.flatMap(({ line, startLine, endLine }) => [line, line - startLine, endLine - line]);
  const signatures = positions.map(({ signature }) => signature);
  const body = compress([[...terms.tape.texts.keys()], terms.tape.numbers, sites, lines, signatures, damaged]);
  return { path, outline, body };
}
