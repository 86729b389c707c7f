import { section } from "../../document/sections";
import { cite, paragraph, text } from "../../document/spans";
import type { Block, Section, SourceRange, Span } from "../../document/types";
import { snippetOf } from "../evidence/excerpt";
import type { Shown } from "./shown";
import { citationsOf, notationOf, type Piece, type Statement, wordingOf } from "./statement";

const spansOf = (pieces: readonly Piece[]): Span[] =>
  pieces.map((piece, at): Span => {
    if (piece.type === "citation") return piece;
    const type = piece.type === "border" ? "text" : piece.type;
    return { type, text: at === pieces.length - 1 ? piece.text.trimEnd() : piece.text };
  });

function cellsOf(pieces: readonly Piece[]): Span[][] {
  const cells: Piece[][] = [[]];
  for (const piece of pieces) {
    if (piece.type === "border") cells.push([]);
    else cells.at(-1)?.push(piece);
  }
  return cells.map(spansOf);
}

/** Whether a block's last citation holds the range, so that a quotation of it below needs no citation of its own. */
function endsByCiting(block: Block | undefined, { path, startLine, endLine }: SourceRange): boolean {
  const last = block?.type === "snippet" ? undefined : block?.spans.findLast((span) => span.type === "citation");
  return last?.type === "citation" && last.path === path && last.startLine <= startLine && endLine <= last.endLine;
}

function blocksOf(statement: Statement, shown: Shown, above: Block | undefined): Block[] {
  const { form, pieces, depth, number } = statement;
  const spans = spansOf(pieces);
  switch (form) {
    case "quote":
      // The lines come from the index, so that nothing the model changed or left out is shown as source.
      return citationsOf(statement).flatMap((range) => [
        ...(endsByCiting(above, range) ? [] : [paragraph(text("From "), cite(range), text(":"))]),
        snippetOf(shown.excerptAt(range), 0, range.endLine - range.startLine),
      ]);
    case "header":
    case "row":
      return [{ type: "item", spans, cells: cellsOf(pieces), ...(form === "header" && { header: true }) }];
    case "item":
      return [{ type: "item", spans, ...(depth && { depth }), ...(number !== undefined && { number }) }];
    default:
      return [{ type: form === "heading" ? "heading" : "paragraph", spans }];
  }
}

/** Checked statements as sections, under the model's own headings, and its unknowns as sentences. */
export function assemble(statements: readonly Statement[], shown: Shown) {
  const sections: Section[] = [section("overview", [])];
  const unknowns: string[] = [];
  for (const statement of statements) {
    const { form, pieces } = statement;
    const blocks = sections.at(-1)?.blocks ?? [];
    const last = blocks.at(-1);
    if (form === "unknown") unknowns.push(notationOf(statement).replaceAll("**", ""));
    else if (form === "title") sections.push({ kind: "explanation", title: wordingOf(pieces).trim(), blocks: [] });
    else if (form === "continues" && last?.type === "paragraph") last.spans.push(text(" "), ...spansOf(pieces));
    else
      blocks.push(
        ...blocksOf(
          statement,
          shown,
          blocks.findLast(({ type }) => type !== "snippet"),
        ),
      );
  }
  const filled = sections.filter(({ blocks }) => blocks.length > 0);
  return { sections: filled.map((each, at): Section => (at === 0 ? { ...each, kind: "overview" } : each)), unknowns };
}
