import { sha256 } from "../platform/node";
import type { Chunk } from "../types";
import { type Definition, fitsBetween, highestPassing, type SourceText, type Span } from "./spans";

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
      const endLine = endOffset === source.lines.end(last) ? last : source.lines.lineAt(endOffset - 1);
      const place = { startLine: source.lines.lineAt(startOffset), endLine, startOffset, endOffset };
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
    return sha256(`${path}\n${ordinal}\n${key}`).slice(0, 16);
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

/** A span that is over the cap, nearly always one long line, is cut between words where possible. */
function splitAtSizeCap(source: SourceText, start: number, end: number): [number, number][] {
  if (fitsBetween(source, start, end)) return [[start, end]];
  const ranges: [number, number][] = [];
  for (let from = start; from < end; ) {
    const to = endOfPiece(source, from, end);
    if (/\S/.test(source.lines.text.slice(from, to))) ranges.push([from, to]);
    from = to;
  }
  return ranges;
}

function endOfPiece(source: SourceText, from: number, end: number): number {
  const { text } = source.lines;
  const fitsUpTo = (to: number) => fitsBetween(source, from, to);
  const oneCharacter = from + ((text.codePointAt(from) ?? 0) > 0xffff ? 2 : 1);
  // The reach doubles, so that a long line is not counted whole for each of its pieces.
  let reach = 64;
  while (from + reach < end && fitsUpTo(from + reach)) reach *= 2;
  let limit = highestPassing(oneCharacter, Math.min(end, from + reach), fitsUpTo);
  if (limit === end) return end;
  for (; limit > oneCharacter; limit -= 1) {
    limit = cutBefore(text, limit, Math.min(200, (limit - from) >> 1));
    // A shorter text can have more tokens than a longer one, so the cut is checked again.
    if (fitsUpTo(limit)) return limit;
  }
  return oneCharacter;
}

function cutBefore(text: string, limit: number, reach: number): number {
  for (let at = limit; at > limit - reach; at -= 1) if (/[\s,;)}]/.test(text.charAt(at - 1))) return at;
  const splitsPair = (text.codePointAt(limit - 1) ?? 0) > 0xffff;
  return splitsPair ? limit - 1 : limit;
}
