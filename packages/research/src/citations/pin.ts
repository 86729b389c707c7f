import { createHash } from "node:crypto";
import type { SearchView, StoredChunk } from "@x/search";
import { dedent, distinctRanges, rangeOf } from "../document/spans";
import type { Citation, Pin, SourceRange } from "../document/types";

/** The part of an index that pins are made from and checked against. */
export type Sources = Pick<SearchView, "text" | "chunks" | "regex">;

/** Where a pinned text is now. `moved` is the same text at other lines or in another file. */
export interface Located {
  state: "current" | "moved" | "changed" | "missing";
  pin: Pin;
}

const contextLines = 6;
const mostAnchorHits = 2000;
const wordPattern = /[\p{L}_][\p{L}\p{N}_]{1,59}/gu;

/** Stored in notes and saved reports, so it can never change. */
const hashOf = (lines: readonly string[]) => createHash("sha256").update(dedent(lines)).digest("hex").slice(0, 12);

/** The unit's own name, or else the longest word: either is likely to be rare. */
function anchorOf(lines: readonly string[], symbol: string | undefined): Pin["anchor"] {
  const words = lines.flatMap((line, offset) => (line.match(wordPattern) ?? []).map((word) => ({ word, offset })));
  return words.find(({ word }) => word === symbol) ?? words.sort((a, b) => b.word.length - a.word.length)[0];
}

/** A chunk may hold several small units, so the first that the lines name comes before the chunk's own. */
function symbolOf(lines: readonly string[], chunks: readonly StoredChunk[]): string | undefined {
  const defined = new Set(chunks.flatMap(({ definitions }) => definitions));
  return (
    lines
      .join("\n")
      .match(wordPattern)
      ?.find((word) => defined.has(word)) ?? chunks.find(({ symbol }) => symbol)?.symbol
  );
}

function holds(lines: readonly string[], pin: Pin): boolean {
  return (
    pin.startLine >= 1 &&
    pin.endLine <= lines.length &&
    hashOf(lines.slice(pin.startLine - 1, pin.endLine)) === pin.hash
  );
}

/** Every place in a file that has the pinned text. */
function copiesIn(path: string, lines: readonly string[], pin: Pin): Pin[] {
  const { anchor } = pin;
  if (!anchor) return [];
  return lines.flatMap((line, at) => {
    if (!line.includes(anchor.word)) return [];
    const startLine = at + 1 - anchor.offset;
    const candidate = { ...pin, path, startLine, endLine: startLine + pin.endLine - pin.startLine };
    return holds(lines, candidate) ? [candidate] : [];
  });
}

/** Where a file has a text twice, an edit to the cited copy must not look like a move to the other. */
function withCopy(lines: readonly string[], pin: Pin): Pin["anchor"] {
  const copies = copiesIn(pin.path, lines, pin);
  if (!pin.anchor || copies.length === 1) return pin.anchor;
  const nth = copies.findIndex(({ startLine }) => startLine === pin.startLine) + 1;
  return { ...pin.anchor, copy: { nth, of: copies.length } };
}

export const pinOf = ({ language, text, context, ...pin }: Citation): Pin => pin;

/** Reads each file once. It only ever asks the index, so a path cannot lead outside the root. */
export function openPins(sources: Sources) {
  const linesOf = memoize(async (path) => (await sources.text(path))?.replace(/\n$/, "").split("\n"));
  const chunksOf = memoize((path) => sources.chunks(path));

  const chunksAround = async ({ path, startLine, endLine }: SourceRange) =>
    (await chunksOf(path)).filter((chunk) => chunk.startLine <= endLine && startLine <= chunk.endLine);

  /** The names of the units that a range lies in. */
  const unitsAround = async (range: SourceRange) =>
    (await chunksAround(range)).flatMap(({ scope, symbol }) => [scope ?? [], symbol ?? []].flat());

  /** Undefined when the index has no such lines. */
  async function cite(range: SourceRange): Promise<Citation | undefined> {
    const { path, startLine, endLine } = range;
    const lines = await linesOf(path);
    if (!lines || startLine < 1 || endLine < startLine || endLine > lines.length) return undefined;
    const cited = lines.slice(startLine - 1, endLine);
    const symbol = symbolOf(cited, await chunksAround(range));
    const pin: Pin = { ...rangeOf(range), hash: hashOf(cited), ...(symbol && { symbol }) };
    const anchor = withCopy(lines, { ...pin, anchor: anchorOf(cited, symbol) });
    const before = lines.slice(Math.max(0, startLine - 1 - contextLines), startLine - 1);
    const context = { before, after: lines.slice(endLine, endLine + contextLines) };
    const language = (await chunksOf(path))[0]?.language ?? "text";
    return { ...pin, ...(anchor && { anchor }), language, text: cited.join("\n"), context };
  }

  /** Each distinct range that the index has. */
  async function citeAll(ranges: readonly SourceRange[]): Promise<Citation[]> {
    return (await Promise.all(distinctRanges(ranges).map(cite))).filter((citation) => citation !== undefined);
  }

  async function copiesElsewhere(pin: Pin): Promise<Pin[]> {
    if (!pin.anchor?.word.match(/^[\p{L}\p{N}_]+$/u)) return [];
    const { hits } = await sources.regex(pin.anchor.word, { limit: mostAnchorHits });
    const copies: Pin[] = [];
    for (const path of new Set(hits.map((hit) => hit.path)))
      copies.push(...copiesIn(path, (await linesOf(path)) ?? [], pin));
    return copies;
  }

  async function stillDefines({ path, symbol }: Pin): Promise<boolean> {
    // With no name to go by, a file that is still there is taken to have been edited.
    if (symbol === undefined) return true;
    return (await chunksOf(path)).some((chunk) => chunk.symbol === symbol || chunk.definitions.includes(symbol));
  }

  async function movedTo(pin: Pin, lines: readonly string[] | undefined): Promise<Pin | undefined> {
    const here = copiesIn(pin.path, lines ?? [], pin);
    const copy = pin.anchor?.copy;
    if (copy) return here.length === copy.of ? here[copy.nth - 1] : undefined;
    // While the file still defines the unit, a match in another file is an old copy and not a move.
    const stayed = here.length > 0 || (lines && (await stillDefines(pin)));
    const [only, another] = stayed ? here : await copiesElsewhere(pin);
    return another ? undefined : only;
  }

  async function locate(pin: Pin): Promise<Located> {
    const lines = await linesOf(pin.path);
    if (lines && holds(lines, pin)) return { state: "current", pin };
    const moved = await movedTo(pin, lines);
    return moved ? { state: "moved", pin: moved } : { state: lines ? "changed" : "missing", pin };
  }

  return { cite, citeAll, locate, linesOf, unitsAround };
}

export type Pins = ReturnType<typeof openPins>;

function memoize<Value>(load: (key: string) => Promise<Value>): (key: string) => Promise<Value> {
  const loaded = new Map<string, Promise<Value>>();
  return (key) => {
    const value = loaded.get(key) ?? load(key);
    loaded.set(key, value);
    return value;
  };
}
