import { posix } from "node:path";
import { CairnError, type Notice } from "@x/common";
import type { Corpus, CorpusDocument } from "./storage/corpus";
import type { Page, PageOptions } from "./types";

const defaultLimit = 10;

/** Page options, checked against a corpus. */
export interface Scope {
  includes(document: CorpusDocument): boolean;
  isFiltered: boolean;
  limit: number;
  offset: number;
  signal?: AbortSignal;
}

/** `./lib/`, `lib\io` and `.` become `lib`, `lib/io` and the empty string. */
export const normalisePath = (path: string): string =>
  posix
    .normalize(path.replaceAll("\\", "/"))
    .replace(/(?<=.)\/$/, "")
    .replace(/^\.$/, "");

export function notIndexed(path: string): CairnError {
  const message = `Nothing is indexed at "${path}". Give a file or folder relative to the root.`;
  return new CairnError("not_found", message, { value: path });
}

export function scopeOf(corpus: Corpus, options: PageOptions): Scope {
  const { paths = [], languages = [], where, limit = defaultLimit, offset = 0, signal } = options;
  signal?.throwIfAborted();
  checkCount("limit", limit, 1);
  checkCount("offset", offset, 0);
  const inPaths = paths.length > 0 ? pathsTest(corpus, paths) : undefined;
  const names = languages.map((name) => languageTest(corpus, name));
  const includes = (document: CorpusDocument) =>
    (inPaths?.(document) ?? true) &&
    (names.length === 0 || names.some((test) => test(document))) &&
    (where?.(document) ?? true);
  return { includes, isFiltered: where !== undefined || paths.length + names.length > 0, limit, offset, signal };
}

function checkCount(name: string, value: number, least: number): void {
  if (Number.isInteger(value) && value >= least) return;
  throw new CairnError("invalid_input", `The ${name} must be a whole number of at least ${least}.`, { value });
}

function pathsTest(corpus: Corpus, paths: readonly string[]) {
  const chosen = new Uint8Array(corpus.documents.length);
  for (const given of paths) {
    const path = corpus.find(given) ? given : normalisePath(given);
    const [file, folder] = [corpus.find(path), path === "" ? "" : `${path}/`];
    const documents = file ? [file] : corpus.documents.filter((document) => document.path.startsWith(folder));
    if (path !== "" && documents.length === 0) throw notIndexed(given);
    for (const { index } of documents) chosen[index] = 1;
  }
  return ({ index }: CorpusDocument) => chosen[index] === 1;
}

function languageTest({ documents }: Corpus, given: string) {
  const name = given.toLowerCase();
  const test = ({ language }: CorpusDocument) => language === name || language === given;
  if (documents.some(test)) return test;
  const known = [...new Set(documents.map(({ language }) => language))].sort().join(", ");
  const message = `No indexed file has the language "${given}". The index has: ${known || "no files"}.`;
  throw new CairnError("not_found", message, { value: given });
}

export function pageOf<Item>(hits: Item[], total: number, { offset }: Scope, notices: Notice[]): Page<Item> {
  const end = offset + hits.length;
  return {
    hits,
    total,
    ...(end < total && { nextOffset: end }),
    notices: notices.map(({ message }) => message),
    ...(notices.length > 0 && { noticeDetails: notices }),
  };
}
