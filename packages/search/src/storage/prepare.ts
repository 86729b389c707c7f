import { deflateRawSync } from "node:zlib";
import { describeChunk } from "../embedded-text";
import { gramFilterOf } from "../regex/gram-filter";
import { type DocumentRole, roleOfDocument } from "../roles";
import { definitionTerm, looseDefinitionTerm, partsOf, termsOf, wordsOf } from "../terms";
import type { DocumentChunk, SourceDocument } from "../types";
import { textKey } from "../vectors/text-key";
import { type DocumentPostings, posting } from "./postings";

/** A document as it is stored. It holds only strings and typed arrays, so it crosses threads cheaply. */
export interface PreparedDocument {
  path: string;
  language: string;
  role: DocumentRole;
  /** How many words its file name has. */
  nameParts: number;
  /** Its share of a segment: about the length of its text. */
  size: number;
  /** Deflated. */
  text: Uint8Array;
  /** The chunks, as deflated JSON. */
  outline: Uint8Array;
  postings: DocumentPostings;
  /** How many terms each chunk has. */
  lengths: Uint16Array;
  /** The key of each chunk's vector. */
  keys: Float64Array;
  filter: Uint8Array;
}

/** The count of a definition term says how much of the chunk the definition is. */
export const prominence = { member: 1, unit: 2, type: 3 } as const;

const sizeOfEmptyDocument = 200;
const deflate = (text: string) => new Uint8Array(deflateRawSync(text, { level: 3 }));

/** Tokenises, hashes and compresses a document. It is pure, so it can run in a worker thread. */
export function prepareDocument(document: SourceDocument): PreparedDocument {
  const { path, language, text } = document;
  const chunks = document.chunks.map(ownFields);
  const collector = new TermCollector();
  const { name, folders } = splitPath(path);
  collector.mark(name, posting.inFileName);
  collector.mark(folders, posting.inFolder);
  const lengths = Uint16Array.from(chunks, (chunk) => Math.min(collectChunk(collector, text, chunk), 0xffff));
  return {
    path,
    language,
    role: roleOfDocument(document),
    nameParts: Math.max(1, wordsOf(name).flatMap(partsOf).length),
    size: text.length + sizeOfEmptyDocument,
    text: deflate(text),
    outline: deflate(JSON.stringify(chunks)),
    postings: collector.postings(),
    lengths,
    keys: Float64Array.from(chunks, (chunk) => textKey(describeChunk(document, chunk))),
    filter: gramFilterOf(text),
  };
}

/** A chunker's chunks carry more, such as their text, which must not be stored twice. */
function ownFields(chunk: DocumentChunk): DocumentChunk {
  const { id, kind, startLine, endLine, startOffset, endOffset } = chunk;
  const { symbol, scope, signature, parameters, doc, definitions } = chunk;
  return {
    id,
    kind,
    startLine,
    endLine,
    startOffset,
    endOffset,
    symbol,
    scope,
    signature,
    parameters,
    doc,
    definitions,
  };
}

/** A file that stands for its folder, such as `index.js`, goes by the folder's name. */
function splitPath(path: string): { name: string; folders: string } {
  const folders = path.split("/");
  const stem = (folders.pop() ?? "").replace(/(?<=.)\.[^.]*$/, "");
  const name = (/^(index|mod|__init__)$/.test(stem) && folders.pop()) || stem;
  return { name, folders: [...folders, stem].join(" ") };
}

/** Returns the chunk's length in terms. */
function collectChunk(collector: TermCollector, text: string, chunk: DocumentChunk): number {
  const length = collector.count(text.slice(chunk.startOffset, chunk.endOffset));
  collector.mark([chunk.symbol, ...chunk.definitions].join(" "), posting.inName);
  collector.mark([chunk.scope, chunk.doc].join(" "), posting.inSummary);
  for (const name of new Set(chunk.definitions)) {
    const isType = chunk.kind === "class" || chunk.kind === "type";
    const level = name !== chunk.symbol ? prominence.member : isType ? prominence.type : prominence.unit;
    const word = wordsOf(name).at(-1) ?? "";
    collector.raise(definitionTerm(word), level);
    collector.raise(looseDefinitionTerm(word), level);
  }
  collector.endChunk();
  return length;
}

/** Gathers the postings of one document, a chunk at a time. */
class TermCollector {
  readonly #termIds = new Map<string, number>();
  readonly #wordIds = new Map<string, number[]>();
  /** The current chunk's byte for each term, and the terms for which it is not 0. */
  readonly #values: number[] = [];
  readonly #touched: number[] = [];
  readonly #entries: number[] = [];
  readonly #chunkEnds: number[] = [];

  count(text: string): number {
    let length = 0;
    for (const word of wordsOf(text)) {
      for (const id of this.#idsOf(word)) {
        const value = this.#touch(id);
        if ((value & posting.count) < posting.count) this.#values[id] = value + 1;
        length++;
      }
    }
    return length;
  }

  mark(text: string, flag: number): void {
    for (const word of wordsOf(text)) for (const id of this.#idsOf(word)) this.#values[id] = this.#touch(id) | flag;
  }

  raise(term: string, count: number): void {
    const id = this.#idOf(term);
    this.#values[id] = Math.max(this.#touch(id), count);
  }

  endChunk(): void {
    for (const id of this.#touched) {
      this.#entries.push(id * 256 + (this.#values[id] ?? 0));
      this.#values[id] = 0;
    }
    this.#touched.length = 0;
    this.#chunkEnds.push(this.#entries.length);
  }

  postings(): DocumentPostings {
    const terms = [...this.#termIds.keys()].join("\n");
    return { terms, entries: new Uint32Array(this.#entries), chunkEnds: new Uint32Array(this.#chunkEnds) };
  }

  #touch(id: number): number {
    const value = this.#values[id] ?? 0;
    if (value === 0) this.#touched.push(id);
    return value;
  }

  #idsOf(word: string): number[] {
    let ids = this.#wordIds.get(word);
    if (!ids) {
      ids = termsOf(word).map((term) => this.#idOf(term));
      this.#wordIds.set(word, ids);
    }
    return ids;
  }

  #idOf(term: string): number {
    const known = this.#termIds.get(term);
    if (known !== undefined) return known;
    this.#termIds.set(term, this.#values.length);
    return this.#values.push(0) - 1;
  }
}
