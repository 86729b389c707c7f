/*
 * A pin lets a citation outlive edits. Beside the lines it records a hash of their text and an anchor: one rare word
 * of that text, and how many lines down it is.
 *
 *   src/tax.py:4-6   hash e848f00f93dc   anchor `add_tax`, 0 lines down
 *
 * To check a pin, `locate` hashes the same lines again. If the hash is the same, the pin is `current`. If not, it
 * tries every line that has the anchor, first in that file and then in the whole index. Exactly one place with the
 * right hash means `moved`. Anything else is `changed`, or `missing` when the file is gone.
 *
 * Indentation and trailing spaces are left out of the hash, so wrapping a function in a class only moves it.
 */
import { createHash } from "node:crypto";
import { memoize } from "@x/common";
import type { Snapshot } from "@x/indexer";
import type { SearchView, StoredChunk } from "@x/search";
import { dedent, distinctRanges, rangeOf } from "../document/spans";
import type { Listing, SourceRange } from "../document/types";

/** A range with what is needed to tell later whether its text has moved or changed. */
export interface Pin extends SourceRange {
  /** The hash of the cited text, without its common indentation and trailing spaces. */
  hash: string;
  /** A word of the text and how many lines down it is; and, if its file has the text several times, which copy. */
  anchor?: { word: string; offset: number; copy?: { nth: number; of: number } };
  /** The unit that the range lies in. */
  symbol?: string;
}

/** A range that a report cites, with its text in the generation that was read. */
export interface Citation extends Pin, Listing {}

/** The part of a snapshot that pins are made from and checked against. */
export type Sources = Pick<Snapshot, "lines"> & { search: Pick<SearchView, "chunks" | "regex"> };

/** Where a pinned text is now. `moved` is the same text at other lines or in another file. */
export interface Located {
  state: "current" | "moved" | "changed" | "missing";
  pin: Pin;
}

const contextLines = 6;
const mostAnchorHits = 2000;
const wordPattern = /[\p{L}_][\p{L}\p{N}_]{1,59}/gu;

/** Notes and saved reports store this hash, so the way it is computed can never change. */
const hashOf = (lines: readonly string[]) => createHash("sha256").update(dedent(lines)).digest("hex").slice(0, 12);

/** Picks the unit's own name, or else the longest word, because either is likely to be rare. */
function anchorOf(lines: readonly string[], symbol: string | undefined): Pin["anchor"] {
  const words = lines.flatMap((line, offset) => (line.match(wordPattern) ?? []).map((word) => ({ word, offset })));
  return words.find(({ word }) => word === symbol) ?? words.sort((a, b) => b.word.length - a.word.length)[0];
}

/** Names the unit of some lines. A chunk may define several small units, so one that the lines mention is preferred. */
function symbolOf(lines: readonly string[], chunks: readonly StoredChunk[]): string | undefined {
  const defined = new Set(chunks.flatMap(({ definitions }) => definitions));
  return (
    lines
      .join("\n")
      .match(wordPattern)
      ?.find((word) => defined.has(word)) ?? chunks.find(({ symbol }) => symbol)?.symbol
  );
}

function hasPinnedText(lines: readonly string[], pin: Pin): boolean {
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
    return hasPinnedText(lines, candidate) ? [candidate] : [];
  });
}

/** Where a file has a text twice, an edit to the cited copy must not look like a move to the other. */
function anchorWithCopy(lines: readonly string[], pin: Pin): Pin["anchor"] {
  const copies = copiesIn(pin.path, lines, pin);
  if (!pin.anchor || copies.length === 1) return pin.anchor;
  const nth = copies.findIndex(({ startLine }) => startLine === pin.startLine) + 1;
  return { ...pin.anchor, copy: { nth, of: copies.length } };
}

export const pinOf = ({ language, text, context, ...pin }: Citation): Pin => pin;

/** Makes and checks pins against one snapshot. It only ever asks the index, so a path cannot lead outside the root. */
export function openPins(sources: Sources) {
  const linesOf = (path: string) => sources.lines(path);
  const chunksOf = memoize((path: string) => sources.search.chunks(path));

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
    const anchor = anchorWithCopy(lines, { ...pin, anchor: anchorOf(cited, symbol) });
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
    const { hits } = await sources.search.regex(pin.anchor.word, { limit: mostAnchorHits });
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
    if (lines && hasPinnedText(lines, pin)) return { state: "current", pin };
    const moved = await movedTo(pin, lines);
    return moved ? { state: "moved", pin: moved } : { state: lines ? "changed" : "missing", pin };
  }

  return { cite, citeAll, locate, linesOf, unitsAround };
}

export type Pins = ReturnType<typeof openPins>;
