// A bug report at a length that a model can be sent in every round.
import { clip, plural } from "@x/common";
import type { OwnFrame } from "./locate";
import type { BugReport, LineKind } from "./parse";

/** The characters that each kind of line may take. What one kind leaves goes to the next. */
const shares: [LineKind, number][] = [
  ["error", 1000],
  ["prose", 2500],
  ["frame", 1000],
  ["output", 1500],
];
const longestLine = 400;
const mostFrames = 8;

/** The lines that fit, taken from both ends in turn: the middle of a trace or a log says least. */
function fromBothEnds<Line extends { text: string }>(lines: readonly Line[], room: number): Line[] {
  const distance = (at: number) => Math.min(at, lines.length - 1 - at);
  const ordered = lines.map((line, at) => ({ line, at })).sort((a, b) => distance(a.at) - distance(b.at));
  let used = 0;
  return ordered.flatMap(({ line }) => {
    used += line.text.length + 1;
    return used <= room ? [line] : [];
  });
}

/** Under 7,500 characters: the report's own lines in their order, and then where its frames are now. */
export function condense(report: BugReport, frames: readonly OwnFrame[]): { text: string; leftOut: number } {
  const lines = report.lines.map(({ text, kind }) => ({ text: clip(text, longestLine), kind }));
  const kept = new Set<(typeof lines)[number]>();
  let room = 0;
  for (const [kind, share] of shares) {
    room += share;
    for (const line of fromBothEnds(
      lines.filter((each) => each.kind === kind),
      room,
    )) {
      kept.add(line);
      room -= line.text.length + 1;
    }
  }
  const leftOut = lines.length - kept.size;
  const places = frames.slice(0, mostFrames).map(({ path, line }) => clip(`${path}:${line}`, 140));
  const text = [
    "Which code causes what this report describes, and how?",
    ...lines.filter((line) => kept.has(line)).map((line) => line.text),
    ...(leftOut > 0 ? [`(${plural(leftOut, "line")} of the report left out.)`] : []),
    ...(places.length > 0 ? [`Its frames in this repository, innermost first: ${places.join(", ")}`] : []),
  ].join("\n");
  return { text, leftOut };
}
