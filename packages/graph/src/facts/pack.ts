/** Writes the facts of a file as bytes. `unpack.ts` reads them in the same order. */
import type { FactsBuilder } from "./builder";
import { encode } from "./encoding";
import { publishedKeys } from "./keys";
import {
  type Declaration,
  declarationKinds,
  type NameRules,
  type Scope,
  siteKinds,
  siteRoles,
  type Term,
} from "./model";
import { Tape, TermTable } from "./term-table";

/** The facts of a file as they cross threads and lie in the database. `unpack.ts` reads them. */
export interface PreparedGraphFile {
  path: string;
  outline: Uint8Array;
  /** Absent for a file with no code in the graph. */
  body: Uint8Array | undefined;
  /** The hashed keys under which other files find it. */
  keys: Int32Array;
  /** The names that no site accounts for, packed. */
  occurrences?: Uint8Array;
  /** What the occurrences are looked up by, if that has been worked out. */
  occurrenceKeys?: Uint32Array;
  /** Says what went wrong, if the extractor threw. The file then has no symbols. */
  failure?: string;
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
    tape.numbers.push(declarationKinds.indexOf(kind), text(name), flags, parent ? (indexes.get(parent) ?? 0) : -1);
    tape.numbers.push(scopeOf(scope), inner === id ? 0 : scopeOf(inner), type ? terms.add(type) : -1);
    tape.numbers.push(required, text(shape));
    tape.list(termsOf(declaration.bases));
    tape.list(termsOf(declaration.typeParameters));
    tape.list(termsOf(declaration.parameters));
    tape.numbers.push(declaration.keys.length);
    for (const key of declaration.keys) tape.numbers.push(scopeOf(key[0]), text(key[1]));
  }
  return tape.numbers;
}

/** Locals and type parameters get no edges. */
const isWorthMention = ({ op, declaration }: Term) =>
  op === "name" || op === "member" || (op === "declared" && declaration?.kind !== "typeParameter");

function packSites({ body }: FactsBuilder, indexes: Map<Declaration, number>, terms: TermTable): number[] {
  const numbers: number[] = [];
  let [lastLine, lastTerm] = [0, 0];
  for (const { kind, role, source, name, line, term, via } of body.sites) {
    if (kind === "references" && !isWorthMention(terms.follow(term))) continue;
    const index = terms.add(term);
    const use = siteKinds.indexOf(kind) + siteKinds.length * siteRoles.indexOf(role);
    // Few sites have a `via`, so it shares a number with the use.
    const wiring = via ? terms.tape.text(via) + 1 : 0;
    numbers.push(use + siteKinds.length * siteRoles.length * wiring, indexes.get(source) ?? 0, terms.tape.text(name));
    numbers.push(line - lastLine, index - lastTerm);
    [lastLine, lastTerm] = [line, index];
  }
  return numbers;
}

export function pack(facts: FactsBuilder, rules: NameRules): PreparedGraphFile {
  const indexes = new Map(facts.outline.declarations.map((declaration, index) => [declaration, index]));
  const terms = new TermTable(indexes, rules);
  try {
    return packWith(facts, indexes, terms);
  } finally {
    terms.release();
  }
}

function packWith(facts: FactsBuilder, indexes: Map<Declaration, number>, terms: TermTable): PreparedGraphFile {
  const { path, language, family, declarations, settings } = facts.outline;
  const declared = packDeclarations(declarations, indexes, terms);
  const ids: number[] = [];
  for (const { id } of declarations) ids.push(id | 0, Math.floor(id / 2 ** 32));
  const outline = encode(
    [language, family, [...terms.tape.texts.keys()], settings],
    [ids, declared, terms.tape.numbers],
  );
  const keys = publishedKeys(facts.outline);
  if (!language) return { path, outline, keys, body: undefined };

  terms.tape = new Tape();
  const sites = packSites(facts, indexes, terms);
  const { positions, damaged } = facts.body;
  const lines: number[] = [];
  for (const { line, startLine, endLine } of positions) lines.push(line, line - startLine, endLine - line);
  const signatures = positions.map(({ signature }) => signature);
  const body = encode([[...terms.tape.texts.keys()], signatures, damaged], [terms.tape.numbers, sites, lines]);
  return { path, outline, keys, body };
}
