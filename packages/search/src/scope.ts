import { posix } from "node:path";
import { CairnError } from "@x/common";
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
  const { paths = [], languages = [], limit = defaultLimit, offset = 0, signal } = options;
  signal?.throwIfAborted();
  checkCount("limit", limit, 1);
  checkCount("offset", offset, 0);
  const tests = [paths.map((path) => pathTest(corpus, path)), languages.map((name) => languageTest(corpus, name))];
  const filters = tests.filter((alternatives) => alternatives.length > 0);
  const includes = (document: CorpusDocument) => filters.every((filter) => filter.some((test) => test(document)));
  return { includes, isFiltered: filters.length > 0, limit, offset, signal };
}

function checkCount(name: string, value: number, least: number): void {
  if (Number.isInteger(value) && value >= least) return;
  throw new CairnError("invalid_input", `The ${name} must be a whole number of at least ${least}.`, { value });
}

function pathTest(corpus: Corpus, given: string) {
  const path = corpus.find(given) ? given : normalisePath(given);
  const folder = path === "" ? "" : `${path}/`;
  const test = (document: CorpusDocument) => document.path === path || document.path.startsWith(folder);
  if (path !== "" && !corpus.documents.some(test)) throw notIndexed(given);
  return test;
}

function languageTest({ documents }: Corpus, given: string) {
  const name = given.toLowerCase();
  const test = ({ language }: CorpusDocument) => language === name || language === given;
  if (documents.some(test)) return test;
  const known = [...new Set(documents.map(({ language }) => language))].sort().join(", ");
  const message = `No indexed file has the language "${given}". The index has: ${known || "no files"}.`;
  throw new CairnError("not_found", message, { value: given });
}

export function pageOf<Item>(hits: Item[], total: number, { offset }: Scope, notices: string[]): Page<Item> {
  const end = offset + hits.length;
  return { hits, total, ...(end < total && { nextOffset: end }), notices };
}
