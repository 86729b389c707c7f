import { formatLines, formatRange } from "../report/spans";
import type { SourceRange } from "../report/types";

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
const inCodeSpan = new RegExp(String.raw`(?<=\x60)([^\x60\s][^\x60]{0,400}?)${lines}(?=\x60)`, "gu");
const bare = new RegExp(
  String.raw`(?<![\p{L}\p{N}_./\\@+:-])([\p{L}\p{N}_./\\@+-]{1,400})${lines}(?![\p{L}\p{N}])`,
  "gu",
);
const nameBefore = /`([\p{L}_$][\p{L}\p{N}_$.:]*)(?:\([^`]*\))?`,?(?: is)?(?: defined)?(?: at| in)? ?[(:]? ?`?$/u;

function placesInLine(text: string, line: number, offset: number): Place[] {
  const opensSpan = ({ index }: { index: number }) => text.slice(0, index).split("`").length % 2 === 0;
  const spans = [...text.matchAll(inCodeSpan)].filter(opensSpan);
  const outsideSpans = ({ index }: { index: number }) =>
    !spans.some((span) => span.index <= index && index < span.index + span[0].length);
  return [...spans, ...[...text.matchAll(bare)].filter(outsideSpans)]
    .sort((a, b) => a.index - b.index)
    .map(({ 0: written, index, 1: path = "", 2: fragment, 3: start, 4: end }) => ({
      path,
      startLine: Number(start),
      endLine: Number(end ?? start),
      from: offset + index,
      to: offset + index + written.length,
      line,
      fragment: fragment !== undefined,
      beside: nameBefore.exec(text.slice(Math.max(0, index - 200), index))?.[1],
    }));
}

/** Everything of the form `path:3`, `path:3-9` or `path#L3-L9` outside code blocks. Not all of it names a file. */
export function placesIn(markdown: string): Place[] {
  const places: Place[] = [];
  let [offset, fence] = [0, ""];
  for (const [at, text] of markdown.split("\n").entries()) {
    const [, mark, info] = /^\s*(`{3,}|~{3,})([^`]*)$/.exec(text) ?? [];
    if (fence) fence = mark?.startsWith(fence) && !info?.trim() ? "" : fence;
    else if (mark) fence = mark;
    else for (const place of placesInLine(text, at + 1, offset)) places.push(place);
    offset += text.length + 1;
  }
  return places;
}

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
