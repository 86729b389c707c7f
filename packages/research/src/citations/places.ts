import { linesPattern, type SourceRange } from "@x/common";
import { formatLines, formatRange } from "../document/spans";
import { codeIn, type Extent } from "./markdown";

/** A citation as a document writes it, and where in the document it is. */
export interface WrittenPlace extends SourceRange, Extent {
  /** The document's line. */
  line: number;
  /** Whether it is written as a link's `#L3-L9`. */
  fragment: boolean;
  /** Whether it fills a code span. Such a path may hold spaces and brackets, which a bare one may not. */
  fillsCodeSpan: boolean;
  /** The back-ticked name straight before it. */
  beside?: string;
}

const anyLines = new RegExp(linesPattern);
const wholeSpan = new RegExp(String.raw`(?<=^\x60+ ?)([^\s\x60].{0,400}?)${linesPattern}(?= ?\x60+$)`, "gu");
const bare = new RegExp(
  String.raw`(?<![\p{L}\p{N}_./\\@+:-])([\p{L}\p{N}_./\\@+-]{1,400})${linesPattern}(?![\p{L}\p{N}])`,
  "gu",
);
const nameBefore = /`([\p{L}_$][\p{L}\p{N}_$.:]*)(?:\([^`\n]*\))?`,?(?: is)?(?: defined)?(?: at| in)? ?[(:]? ?`?$/u;

function matchPlaces(markdown: string, extent: Extent, pattern: RegExp): Omit<WrittenPlace, "line">[] {
  const matches = [...markdown.slice(extent.from, extent.to).matchAll(pattern)];
  return matches.map(({ 0: written, 1: path = "", 2: first, 3: last, index }) => {
    const from = extent.from + index;
    // A column, as in `a.ts:3:14`, is left outside the place, so that rewriting the line keeps it.
    const lines = written.slice(path.length).replace(/(?<=\d):\d+$/, "");
    return {
      path,
      startLine: Number(first),
      endLine: Number(last ?? first),
      from,
      to: from + path.length + lines.length,
      fragment: lines.startsWith("#"),
      fillsCodeSpan: pattern === wholeSpan,
      beside: nameBefore.exec(markdown.slice(Math.max(0, from - 200), from))?.[1],
    };
  });
}

/** Everything of the form `path:3`, `path:3-9` or `path#L3-L9` outside code blocks. Not all of it names a file. */
export function placesIn(markdown: string): WrittenPlace[] {
  if (!anyLines.test(markdown)) return [];
  const found: ReturnType<typeof matchPlaces>[] = [];
  let from = 0;
  for (const code of codeIn(markdown)) {
    found.push(matchPlaces(markdown, { from, to: code.from }, bare));
    from = code.to;
    if (code.isBlock) continue;
    const whole = matchPlaces(markdown, code, wholeSpan);
    found.push(whole.length > 0 ? whole : matchPlaces(markdown, code, bare));
  }
  found.push(matchPlaces(markdown, { from, to: markdown.length }, bare));

  let [line, counted] = [1, 0];
  return found.flat().map((place) => {
    line += markdown.slice(counted, place.from).split("\n").length - 1;
    counted = place.from;
    return { ...place, line };
  });
}

/** Rewrites each citation for which `replacement` gives a range, in the notation that it had. */
export function replacePlaces(markdown: string, replacement: (place: WrittenPlace) => SourceRange | undefined): string {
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
