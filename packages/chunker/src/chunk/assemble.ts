import { hash } from "node:crypto";
import type { Chunk } from "../types";
import type { Definition, SourceText, Span } from "./spans";

/** Turns spans into chunks: applies the size cap, and gives each its text, identity and definitions. */
export function assemble(
  file: { path: string; language: string },
  source: SourceText,
  spans: Span[],
  definitions: Definition[],
): Chunk[] {
  const { path, language } = file;
  const nextId = idGenerator(path);
  const definedIn = definitionFinder(definitions);
  return spans.flatMap(({ first, last, label }) =>
    splitAtSizeCap(source, source.lines.start(first), source.lines.end(last)).map(([startOffset, endOffset]) => {
      const text = source.lines.text.slice(startOffset, endOffset);
      const id = nextId(label.symbol ? [label.scope, label.symbol, label.signature].join("\n") : text);
      const place = { startLine: first, endLine: last, startOffset, endOffset };
      return { id, path, language, ...label, ...place, text, definitions: definedIn(startOffset, endOffset) };
    }),
  );
}

/** An id leaves out the position, so it survives edits above its chunk. Chunks with the same key are numbered. */
function idGenerator(path: string): (key: string) => string {
  const seen = new Map<string, number>();
  return (key) => {
    const ordinal = seen.get(key) ?? 0;
    seen.set(key, ordinal + 1);
    return hash("sha256", `${path}\n${ordinal}\n${key}`).slice(0, 16);
  };
}

/** Gives a function that lists the names defined in a range. It must be called in order of `start`. */
function definitionFinder(definitions: Definition[]): (start: number, end: number) => string[] {
  const sorted = definitions.toSorted((a, b) => a.offset - b.offset);
  const offsetOf = (index: number) => sorted[index]?.offset ?? Number.POSITIVE_INFINITY;
  let from = 0;
  return (start, end) => {
    while (offsetOf(from) < start) from += 1;
    let to = from;
    while (offsetOf(to) < end) to += 1;
    return [...new Set(sorted.slice(from, to).map(({ name }) => name))];
  };
}

/** Only a span of one line can be over the cap. It is cut between words where possible. */
function splitAtSizeCap({ lines: { text }, maxChars }: SourceText, start: number, end: number): [number, number][] {
  if (end - start <= maxChars) return [[start, end]];
  const ranges: [number, number][] = [];
  for (let from = start; from < end; ) {
    const to = end - from <= maxChars ? end : cutBefore(text, from + maxChars, Math.min(200, maxChars >> 1));
    if (/\S/.test(text.slice(from, to))) ranges.push([from, to]);
    from = to;
  }
  return ranges;
}

function cutBefore(text: string, limit: number, reach: number): number {
  for (let at = limit; at > limit - reach; at -= 1) if (/[\s,;)}]/.test(text.charAt(at - 1))) return at;
  const splitsPair = (text.codePointAt(limit - 1) ?? 0) > 0xffff;
  return splitsPair ? limit - 1 : limit;
}
