import { inflateRawSync } from "node:zlib";
import {
  type Body,
  type Damage,
  type Declaration,
  declarationKinds,
  type Key,
  newDeclaration,
  nothing,
  type Outline,
  operations,
  type Site,
  siteKinds,
  type Term,
} from "./model";
import { unknown } from "./terms";

const decompress = <Content>(bytes: Uint8Array): Content => JSON.parse(inflateRawSync(bytes).toString());

/** Reads what `pack.ts` wrote, in the same order. */
class TapeReader {
  #at = 0;

  constructor(
    private readonly numbers: readonly number[],
    readonly texts: readonly string[],
  ) {}

  get isDone(): boolean {
    return this.#at >= this.numbers.length;
  }

  // The tape also holds ids, so its numbers are doubles, which would be boxed in every object that kept one.
  next(): number {
    return (this.numbers[this.#at++] ?? 0) | 0;
  }

  id(): number {
    return this.numbers[this.#at++] ?? 0;
  }

  text(): string {
    return this.texts[this.next()] ?? "";
  }

  list<Item>(read: () => Item, numbersPerItem = 1): readonly Item[] {
    const count = this.next() / numbersPerItem;
    if (count === 0) return nothing;
    const items = new Array<Item>(count);
    for (let at = 0; at < count; at++) items[at] = read();
    return items;
  }

  skip(count: number): void {
    this.#at += count;
  }
}

/** A term as resolution holds it, with room for its value. */
export interface StoredTerm extends Term {
  /** Whether other files can reach it. */
  isShared: boolean;
  memo: unknown;
}

function readTerms(tape: TapeReader, terms: Term[], declarations: readonly Declaration[], isShared: boolean): void {
  const operand = () => terms[terms.length - tape.next()] ?? unknown;
  while (!tape.isDone) {
    const op = operations[tape.next()] ?? "unknown";
    const name = tape.text();
    const detail = tape.next();
    const owner = tape.next();
    const declaration = owner === 0 ? undefined : declarations[owner - 1];
    const term: StoredTerm = { op, name, detail, operands: tape.list(operand), declaration, isShared, memo: undefined };
    terms.push(term);
  }
}

const fixedFields = 7;
const listFields = 4;

/** Declarations and terms refer to each other, so the declarations are made first and filled in afterwards. */
function startDeclarations(tape: TapeReader, outline: Outline): void {
  while (!tape.isDone) {
    const id = tape.id();
    outline.declarations.push(newDeclaration(outline, declarationKinds[tape.next()] ?? "object", tape.text(), id));
    tape.skip(fixedFields);
    for (let list = 0; list < listFields; list++) tape.skip(tape.next());
  }
}

function fillDeclarations(tape: TapeReader, { declarations, terms }: Outline): void {
  const optional = <Item>(items: readonly Item[], at: number) => (at < 0 ? undefined : items[at]);
  const term = () => terms[tape.next()] ?? unknown;
  const scope = () => {
    const code = tape.next();
    return code === 0 ? undefined : code > 0 ? tape.texts[code - 1] : declarations[-1 - code]?.id;
  };
  const key = (): Key => [scope() ?? "", tape.text()];
  for (const declaration of declarations) {
    tape.skip(3);
    declaration.flags = tape.next();
    declaration.parent = optional(declarations, tape.next());
    declaration.scope = scope();
    declaration.inner = scope() ?? declaration.id;
    declaration.type = optional(terms, tape.next());
    declaration.required = tape.next();
    declaration.shape = tape.text();
    declaration.bases = tape.list(term);
    declaration.typeParameters = tape.list(term);
    declaration.parameters = tape.list(term);
    declaration.keys = tape.list(key, 2);
  }
}

export function unpackOutline(path: string, bytes: Uint8Array): Outline {
  const [language, texts, declared, terms, settings] =
    decompress<[string, string[], number[], number[], unknown]>(bytes);
  const outline: Outline = { path, language, declarations: [], terms: [], settings: settings ?? undefined };
  startDeclarations(new TapeReader(declared, texts), outline);
  readTerms(new TapeReader(terms, texts), outline.terms, outline.declarations, true);
  fillDeclarations(new TapeReader(declared, texts), outline);
  return outline;
}

function readSites(tape: TapeReader, terms: readonly Term[], declarations: readonly Declaration[]): Site[] {
  const sites: Site[] = [];
  let [line, index] = [0, 0];
  while (!tape.isDone) {
    const kind = siteKinds[tape.next()] ?? "references";
    const source = declarations[tape.next()];
    const name = tape.text();
    line += tape.next();
    index += tape.next();
    if (source) sites.push({ kind, source, name, line, term: terms[index] ?? unknown });
  }
  return sites;
}

export function unpackBody(outline: Outline, bytes: Uint8Array): Body {
  const [texts, ownTerms, sites, lines, signatures, damaged] =
    decompress<[string[], number[], number[], number[], string[], Damage[]]>(bytes);
  const terms = [...outline.terms];
  readTerms(new TapeReader(ownTerms, texts), terms, outline.declarations, false);
  const tape = new TapeReader(lines, texts);
  const positions = signatures.map((signature) => {
    const line = tape.next();
    return { line, startLine: line - tape.next(), endLine: line + tape.next(), signature };
  });
  return { positions, sites: readSites(new TapeReader(sites, texts), terms, outline.declarations), damaged };
}
