import { decode, type NumberReader } from "./encoding";
import {
  type Body,
  type Damage,
  declarationKinds,
  type Key,
  newDeclaration,
  nothing,
  type Outline,
  operations,
  type Site,
  siteKinds,
  siteRoles,
  type Term,
} from "./model";
import { unknown } from "./terms";

/** A term as resolution holds it. */
export interface StoredTerm extends Term {
  /** Whether other files can reach it. */
  isShared: boolean;
  /** For a call that other files cannot reach, the value of its callee once that has been worked out. */
  callee: unknown;
}

function readList<Item>(tape: NumberReader, read: () => Item): readonly Item[] {
  const count = tape.next();
  if (count === 0) return nothing;
  const items = new Array<Item>(count);
  for (let at = 0; at < count; at++) items[at] = read();
  return items;
}

function readTerms(tape: NumberReader, texts: readonly string[], terms: Term[], outline: Outline): void {
  const isShared = terms === outline.terms;
  const operand = () => terms[terms.length - tape.next()] ?? unknown;
  while (tape.left > 0) {
    const op = operations[tape.next()] ?? "unknown";
    const name = texts[tape.next()] ?? "";
    const detail = tape.next();
    const owner = tape.next();
    const declaration = owner === 0 ? undefined : outline.declarations[owner - 1];
    const operands = readList(tape, operand);
    const term: StoredTerm = { op, name, detail, operands, declaration, memo: undefined, isShared, callee: undefined };
    terms.push(term);
  }
}

function fillDeclarations(tape: NumberReader, texts: readonly string[], { declarations, terms }: Outline): void {
  const optional = <Item>(items: readonly Item[], at: number) => (at < 0 ? undefined : items[at]);
  const text = () => texts[tape.next()] ?? "";
  const term = () => terms[tape.next()] ?? unknown;
  const scope = () => {
    const code = tape.next();
    return code === 0 ? undefined : code > 0 ? texts[code - 1] : declarations[-1 - code]?.id;
  };
  const key = (): Key => [scope() ?? "", text()];
  for (const declaration of declarations) {
    declaration.kind = declarationKinds[tape.next()] ?? "object";
    declaration.name = text();
    declaration.flags = tape.next();
    declaration.parent = optional(declarations, tape.next());
    declaration.scope = scope();
    declaration.inner = scope() ?? declaration.inner;
    declaration.type = optional(terms, tape.next());
    declaration.required = tape.next();
    declaration.shape = text();
    declaration.bases = readList(tape, term);
    declaration.typeParameters = readList(tape, term);
    declaration.parameters = readList(tape, term);
    declaration.keys = readList(tape, key);
  }
}

/** Reads what `pack.ts` wrote, in the same order. */
export function unpackOutline(path: string, bytes: Uint8Array): Outline {
  const { json, nextList } = decode<[string, string, string[], unknown]>(bytes);
  const [language, family, texts, settings] = json;
  const [ids, declared, terms] = [nextList(), nextList(), nextList()];
  const outline: Outline = { path, language, family, declarations: [], terms: [], settings: settings ?? undefined };
  // Declarations and terms refer to each other, so the declarations are made first and filled in afterwards.
  while (ids.left > 0)
    outline.declarations.push(newDeclaration(outline, "object", "", (ids.next() >>> 0) + ids.next() * 2 ** 32));
  readTerms(terms, texts, outline.terms, outline);
  fillDeclarations(declared, texts, outline);
  return outline;
}

function readSites(tape: NumberReader, texts: readonly string[], terms: readonly Term[], outline: Outline): Site[] {
  const sites: Site[] = [];
  for (let line = 0, index = 0; tape.left > 0; ) {
    const use = tape.next();
    const kind = siteKinds[use % siteKinds.length] ?? "references";
    const role = siteRoles[Math.floor(use / siteKinds.length) % siteRoles.length] ?? "plain";
    const wiring = Math.floor(use / (siteKinds.length * siteRoles.length));
    const via = wiring > 0 ? texts[wiring - 1] : undefined;
    const source = outline.declarations[tape.next()];
    const name = texts[tape.next()] ?? "";
    line += tape.next();
    index += tape.next();
    if (source) sites.push({ kind, role, source, name, line, term: terms[index] ?? unknown, via });
  }
  return sites;
}

export function unpackBody(outline: Outline, bytes: Uint8Array): Body {
  const { json, nextList } = decode<[string[], string[], Damage[]]>(bytes);
  const [texts, signatures, damaged] = json;
  const [ownTerms, sites, lines] = [nextList(), nextList(), nextList()];
  const terms = [...outline.terms];
  readTerms(ownTerms, texts, terms, outline);
  const positions = signatures.map((signature) => {
    const line = lines.next();
    return { line, startLine: line - lines.next(), endLine: line + lines.next(), signature };
  });
  return { positions, sites: readSites(sites, texts, terms, outline), damaged };
}
