import { formatLines, formatRange } from "../document/spans";
import type { SourceRange } from "../document/types";
import { outsideFences } from "./fences";

/** A citation as a document writes it. */
export interface Place extends SourceRange {
  /** Where it is in the document, in UTF-16 units. */
  from: number;
  to: number;
  /** The document's line. */
  line: number;
  /** Written as a link's `#L3-L9`. */
  fragment: boolean;
  /** The back-ticked name straight before it. */
  beside?: string;
}

const lines = String.raw`(?::|(#L))(\d{1,9})(?:[-–]L?(\d{1,9}))?`;
/** The whole of a code span may hold spaces and brackets; a bare path may not. */
const wholeSpan = new RegExp(String.raw`^(\S.{0,400}?)${lines}$`, "gu");
const bare = new RegExp(
  String.raw`(?<![\p{L}\p{N}_./\\@+:-])([\p{L}\p{N}_./\\@+-]{1,400})${lines}(?![\p{L}\p{N}])`,
  "gu",
);
const nameBefore = /`([\p{L}_$][\p{L}\p{N}_$.:]*)(?:\([^`]*\))?`,?(?: is)?(?: defined)?(?: at| in)? ?[(:]? ?`?$/u;

function placesInLine(text: string, line: number, offset: number): Place[] {
  return [...text.matchAll(/[^`]+/g)].flatMap(({ 0: part, index: start }, at) => {
    const inCodeSpan = (at + Number(text.startsWith("`"))) % 2 === 1;
    const whole = inCodeSpan ? [...part.matchAll(wholeSpan)] : [];
    const matches = whole.length > 0 ? whole : [...part.matchAll(bare)];
    return matches.map(({ 0: written, index, 1: path = "", 2: fragment, 3: first, 4: last }) => ({
      path,
      startLine: Number(first),
      endLine: Number(last ?? first),
      from: offset + start + index,
      to: offset + start + index + written.length,
      line,
      fragment: fragment !== undefined,
      beside: nameBefore.exec(text.slice(Math.max(0, start + index - 200), start + index))?.[1],
    }));
  });
}

/** Everything of the form `path:3`, `path:3-9` or `path#L3-L9` outside code blocks. Not all of it names a file. */
export const placesIn = (markdown: string): Place[] =>
  [...outsideFences(markdown).matchAll(/(?<=^|\n)[^\n]*/g)].flatMap(({ 0: text, index }, at) =>
    placesInLine(text, at + 1, index),
  );

/** Rewrites each citation for which `replacement` gives a range, in the notation that it had. */
export function replacePlaces(markdown: string, replacement: (place: Place) => SourceRange | undefined): string {
  let [rewritten, from] = ["", 0];
  for (const place of placesIn(markdown)) {
    const range = replacement(place);
    if (!range) continue;
    const written = place.fragment ? `${range.path}#L${formatLines(range).replace("-", "-L")}` : formatRange(range);
    rewritten += markdown.slice(from, place.from) + written;
    from = place.to;
  }
  return rewritten + markdown.slice(from);
}
