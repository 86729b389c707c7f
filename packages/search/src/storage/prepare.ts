import { type DocumentRole, roleOfDocument } from "@x/files/roles";
import { deflate } from "@x/storage/deflate";
import { describeChunk } from "../embedded-text";
import { gramFilterOf } from "../regex/gram-filter";
import { definitionTerm, looseDefinitionTerm, partsOf, wordsOf } from "../terms";
import type { DocumentChunk, SourceDocument } from "../types";
import { textKey } from "../vectors/text-key";
import { type DocumentPostings, posting } from "./postings";
import { TermCollector } from "./term-collector";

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
let idleCollector: TermCollector | undefined;

/** Tokenises, hashes and compresses a document. It is pure, so it can run in a worker thread. */
export function prepareDocument(document: SourceDocument): PreparedDocument {
  const { path, language, text } = document;
  const chunks = document.chunks.map(ownFields);
  // It is put back only at the end, so that one which a failure left in mid-document is not used again.
  const collector = idleCollector ?? new TermCollector();
  idleCollector = undefined;
  const { name, folders } = splitPath(path);
  collector.mark(name, posting.inFileName);
  collector.mark(folders, posting.inFolder);
  const lengths = Uint16Array.from(chunks, (chunk) => Math.min(collectChunk(collector, text, chunk), 0xffff));
  const postings = collector.endDocument();
  if (!collector.isFull) idleCollector = collector;
  const bytes = Buffer.from(text);
  return {
    path,
    language,
    role: roleOfDocument(document),
    nameParts: Math.max(1, wordsOf(name).flatMap(partsOf).length),
    size: text.length + sizeOfEmptyDocument,
    text: deflate(bytes, 2),
    outline: deflate(Buffer.from(JSON.stringify(chunks)), 1),
    postings,
    lengths,
    keys: Float64Array.from(chunks, (chunk) => textKey(describeChunk(document, chunk))),
    filter: gramFilterOf(bytes),
  };
}

/** A chunker's chunks carry more, such as their text, which must not be stored twice. */
export function ownFields(chunk: DocumentChunk): DocumentChunk {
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
  const length = collector.count(text, chunk.startOffset, chunk.endOffset);
  collector.mark(chunk.symbol, posting.inName);
  collector.mark(chunk.scope, posting.inSummary);
  collector.mark(chunk.doc, posting.inSummary);
  for (const name of chunk.definitions) {
    collector.mark(name, posting.inName);
    const isType = chunk.kind === "class" || chunk.kind === "type";
    const level = name !== chunk.symbol ? prominence.member : isType ? prominence.type : prominence.unit;
    const word = wordsOf(name).at(-1) ?? "";
    collector.raise(definitionTerm(word), level);
    collector.raise(looseDefinitionTerm(word), level);
  }
  collector.endChunk();
  return length;
}
