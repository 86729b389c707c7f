// What was read, in the form that reports, briefs and saved findings take.
import type { SourceRange } from "@x/common";
import type { Snapshot } from "@x/indexer";
import { overlaps } from "../../document/spans";
import { linksBetween } from "../evidence/links";
import type { Evidence, Excerpt } from "../evidence/types";
import { lengthOf, subtractRanges } from "../reading/ranges";
import { baseName } from "../reading/scope";

interface WhatWasRead {
  question: string;
  markdown: string;
  /** The code that the model still had when it wrote. */
  held: readonly SourceRange[];
  shown: readonly SourceRange[];
  matched: Iterable<string>;
}

async function excerptOf(snapshot: Snapshot, range: SourceRange, score: number): Promise<Excerpt> {
  const { path, startLine, endLine } = range;
  const chunks = await snapshot.search.chunks(path);
  const inside = chunks.filter((chunk) => overlaps(chunk, range));
  const { symbol, scope, kind = "block", signature, doc } = inside.find((chunk) => chunk.symbol) ?? inside[0] ?? {};
  const text = (await snapshot.lines(path))?.slice(startLine - 1, endLine).join("\n") ?? "";
  return { ...range, language: chunks[0]?.language ?? "", text, symbol, scope, kind, signature, doc, score };
}

/** Files that the answer cites come first, in its order. A line that only a listing quoted counts if its file is cited. */
export async function evidenceOf(
  snapshot: Snapshot,
  { question, markdown, held, shown, matched }: WhatWasRead,
): Promise<Evidence> {
  const citedAt = ({ path }: SourceRange) => markdown.indexOf(`${baseName(path)}:`);
  const orderOf = (range: SourceRange) => (citedAt(range) < 0 ? markdown.length : citedAt(range));
  const others = subtractRanges(shown, held).filter((range) => lengthOf(range) > 1 || citedAt(range) >= 0);
  const ranges = [...held.toSorted((a, b) => orderOf(a) - orderOf(b)), ...others];
  const excerpts = await Promise.all(ranges.map((range, at) => excerptOf(snapshot, range, 1 - at / ranges.length)));
  const files = {
    matched: new Set([...matched, ...shown.map(({ path }) => path)]).size,
    read: new Set(ranges.map(({ path }) => path)).size,
  };
  return { question, excerpts, links: await linksBetween(snapshot.graph, excerpts), unknowns: [], files };
}
