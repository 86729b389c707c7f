// Checks a host's documents, and fills in what the host left out: the language, the chunks, and the fields of a chunk.

import { hash } from "node:crypto";
import {
  CairnError,
  checkArgument,
  isList,
  isRecord,
  LineTable,
  messageOf,
  type Notice,
  normalizeText,
} from "@x/common";
import { ownFields } from "../storage/prepare";
import type { DocumentChunk, SourceDocument } from "../types";
import { cutAtBlankLines } from "./plain-chunks";
import type { ChunkInput, DocumentInput } from "./types";

/** The host's metadata for a document, and for its chunks by their ids. */
export interface Metadata {
  document?: unknown;
  chunks?: Record<string, unknown>;
}

export interface CompleteDocument extends SourceDocument {
  /** A `Metadata`, as JSON. */
  metadata: string;
  /** Changes when anything in the document does. */
  digest: string;
}

const documentFields = ["path", "text", "language", "generated", "chunks", "metadata"];
/** What else `chunkFile` returns. */
const chunkerFields = ["imports", "diagnostics", "notices"];

const isStrings = (value: unknown) => Array.isArray(value) && value.every((each) => typeof each === "string");

/** Converts an offset in a text as it was given to one in that text with no byte order mark and `\n` line ends. */
function offsetConverter(given: string): (offset: number) => number {
  const marks = /^\ufeff*/.exec(given)?.[0].length ?? 0;
  const dropped = given.includes("\r\n") ? Array.from(given.matchAll(/\r\n/g), ({ index }) => index) : [];
  return (offset) => {
    let [low, high] = [0, dropped.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((dropped[middle] ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return Math.max(0, offset - marks - low);
  };
}

function completeChunks(
  { path, text }: DocumentInput,
  lines: LineTable,
  chunks: readonly ChunkInput[],
): DocumentChunk[] {
  const convert = offsetConverter(text);
  const isRange = (start = -1, end = -1, least: number, most: number) =>
    Number.isInteger(start) && Number.isInteger(end) && least <= start && start <= end && end <= most;

  function offsetsOf({ startOffset, endOffset, startLine, endLine }: ChunkInput): [number, number] {
    if (isRange(startOffset, endOffset, 0, text.length)) return [convert(startOffset ?? 0), convert(endOffset ?? 0)];
    if (startOffset === undefined && isRange(startLine, endLine, 1, lines.count)) {
      return [lines.start(startLine ?? 1), lines.end(endLine ?? 1)];
    }
    const message = `A chunk of "${path}" is not a range of its text. Check startOffset and endOffset, or startLine and endLine.`;
    throw new CairnError("invalid_input", message, { value: path });
  }

  return chunks.map((chunk, at) => {
    const name = `Chunk ${at} of "${path}"`;
    checkArgument(isRecord(chunk), name, "an object such as { startLine, endLine }", chunk);
    const [startOffset, endOffset] = offsetsOf(chunk);
    const { id = `${path}#${at}`, kind = "text", symbol, scope, doc } = chunk;
    for (const [field, value] of Object.entries({ symbol, scope, doc })) {
      checkArgument(typeof (value ?? "") === "string", `${name}: ${field}`, "a string", value);
    }
    const { definitions = symbol ? [symbol] : [] } = chunk;
    checkArgument(isStrings(definitions), `${name}: definitions`, "an array of strings", definitions);
    const { startLine = lines.lineAt(startOffset), endLine = lines.lineAt(Math.max(startOffset, endOffset - 1)) } =
      chunk;
    return ownFields({ ...chunk, id, kind, startLine, endLine, startOffset, endOffset, definitions });
  });
}

function metadataOf({ path, metadata, chunks: given = [] }: DocumentInput, chunks: readonly DocumentChunk[]): string {
  const own = chunks.flatMap(({ id }, at) => (given[at]?.metadata === undefined ? [] : [[id, given[at].metadata]]));
  if (own.length > 0 && new Set(chunks.map(({ id }) => id)).size < chunks.length) {
    const message = `Two chunks of "${path}" have one id, and their metadata is kept by id. Give each its own.`;
    throw new CairnError("invalid_input", message, { value: path });
  }
  try {
    const all: Metadata = { document: metadata, ...(own.length > 0 && { chunks: Object.fromEntries(own) }) };
    return JSON.stringify(all, (_key, value) => {
      if (value instanceof Map || value instanceof Set) throw new Error("a Map or a Set would lose its content");
      return value;
    });
  } catch (cause) {
    const message = `The metadata of "${path}" cannot be stored as JSON (${messageOf(cause)}). Use plain objects and arrays.`;
    throw new CairnError("invalid_input", message, { value: path, cause });
  }
}

function complete(input: DocumentInput): CompleteDocument {
  checkArgument(isRecord(input), "A document", "an object such as { path, text }", input);
  const { path, language = "text", generated } = input;
  checkArgument(typeof path === "string" && !path.includes("\0"), "A document's path", "a string with no NUL", path);
  checkArgument(typeof input.text === "string", `The text of "${path}"`, "a string", input.text);
  checkArgument(typeof language === "string", `The language of "${path}"`, "a string", language);
  checkArgument(
    input.chunks === undefined || Array.isArray(input.chunks),
    `The chunks of "${path}"`,
    "an array",
    input.chunks,
  );
  const text = normalizeText(input.text);
  const lines = new LineTable(text);
  const chunks = input.chunks
    ? completeChunks(input, lines, input.chunks)
    : completeChunks({ path, text }, lines, cutAtBlankLines(text));
  const document = { path, language, text, generated, chunks, metadata: metadataOf(input, chunks) };
  return { ...document, digest: hash("sha256", JSON.stringify(document)) };
}

/** Refuses them all if one is wrong. A notice names each field that will not be kept. */
export function completeDocuments(inputs: Iterable<DocumentInput>): {
  documents: CompleteDocument[];
  notices: Notice[];
} {
  checkArgument(isList(inputs), "The documents", "an array of { path, text }", inputs);
  const documents = new Map<string, CompleteDocument>();
  const fields = new Set<string>();
  for (const input of inputs) {
    const document = complete(input);
    if (documents.has(document.path)) {
      const message = `Two documents have the path "${document.path}". Give each its own.`;
      throw new CairnError("invalid_input", message, { value: document.path });
    }
    documents.set(document.path, document);
    for (const field of Object.keys(input)) fields.add(field);
  }
  const notices = [...fields]
    .filter((field) => !documentFields.includes(field) && !chunkerFields.includes(field))
    .map((field) => ({
      code: "unknown_field",
      message: `A document's field "${field}" is not kept. Put it in "metadata".`,
    }));
  return { documents: [...documents.values()], notices };
}
