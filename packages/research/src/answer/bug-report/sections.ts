// The sections of the answer to a bug report: its frames, where its messages are written, and the code to look at.
import type { Snapshot } from "@x/indexer";
import type { QueryTerm } from "@x/search/internal";
import { section } from "../../document/sections";
import { cite, clip, code, containsLine, item, lineAt, plural, spansOf, text } from "../../document/spans";
import type { Block, Section, Span } from "../../document/types";
import { qualifiedName, snippetOf } from "../evidence/excerpt";
import type { Excerpt } from "../evidence/types";
import { bestSnippet } from "../report/snippet";
import type { OwnFrame } from "./locate";
import type { MessageSource } from "./messages";

const shown = { frames: 10, messages: 4, quoted: 5, named: 7, context: 4, characters: 140 };

async function describeFrame(snapshot: Pick<Snapshot, "lines">, frame: OwnFrame): Promise<Span[]> {
  const { name, path, line, printedLine, precision } = frame;
  const place = name ? [code(name), text(" ("), cite(lineAt(frame)), text(")")] : [cite(lineAt(frame))];
  if (precision === "file") return [...place, text(": the file no longer has the code that the trace names.")];
  if (precision === "function") {
    const why = printedLine ? `the trace's line ${printedLine} lies outside it now` : "the exact line is not known";
    return [...place, text(`: this function; ${why}.`)];
  }
  const written = (await snapshot.lines(path))?.[line - 1]?.trim();
  return [
    ...place,
    ...(written ? [text(": "), code(clip(written, shown.characters))] : []),
    ...(printedLine ? [text(` (line ${printedLine} in the trace)`)] : []),
  ];
}

export async function traceSection(snapshot: Pick<Snapshot, "lines">, frames: readonly OwnFrame[]): Promise<Section> {
  const described = await Promise.all(frames.slice(0, shown.frames).map((frame) => describeFrame(snapshot, frame)));
  const rest = frames.length - described.length;
  return section("trace", [
    ...described.map((spans, at) => ({ type: "item" as const, number: at + 1, spans })),
    ...(rest > 0 ? [{ type: "paragraph" as const, spans: [text(`And ${plural(rest, "outer frame")}.`)] }] : []),
  ]);
}

export const messageSection = (messages: readonly MessageSource[]): Section =>
  section(
    "messages",
    messages
      .slice(0, shown.messages)
      .map((source) =>
        item(code(clip(source.template, shown.characters)), text(" ("), cite(lineAt(source)), text(")")),
      ),
  );

const label = (excerpt: Excerpt): Span[] => {
  const name = qualifiedName(excerpt);
  return name ? [code(clip(name, shown.characters)), text(" ("), cite(excerpt), text(")")] : [cite(excerpt)];
};

/** The best excerpts in the order of their rank. One is quoted around a frame or a message, if it holds one. */
export function suspectSections(
  excerpts: readonly Excerpt[],
  marked: readonly { path: string; line: number }[],
  terms: readonly QueryTerm[],
): Section[] {
  const quoted = excerpts.slice(0, shown.quoted).flatMap((excerpt): Block[] => {
    const line = marked.find((place) => containsLine(excerpt, place))?.line;
    const around = (middle: number) =>
      snippetOf(
        excerpt,
        Math.max(0, middle - shown.context),
        Math.min(excerpt.endLine - excerpt.startLine, middle + shown.context),
      );
    return [
      { type: "heading", spans: label(excerpt) },
      line ? around(line - excerpt.startLine) : bestSnippet(excerpt, terms),
    ];
  });
  const named = excerpts
    .slice(shown.quoted, shown.quoted + shown.named)
    .map((excerpt) =>
      item(...label(excerpt), ...(excerpt.doc ? spansOf(`: ${clip(excerpt.doc, shown.characters)}`) : [])),
    );
  return [{ ...section("components", quoted), title: "Where to look, likeliest first" }, section("related", named)];
}
