import { withBoldMarks } from "../../document/bold";
import { formatRange, rangeOf } from "../../document/spans";
import type { SourceRange, Span } from "../../document/types";

/** What a model wrote, piece by piece. A `border` lies between two cells of a table's row. */
export type Piece = Span | { type: "border"; text: string };

export const border: Piece = { type: "border", text: " | " };

/** The unit that is checked, corrected or removed: a sentence, a list item, a table's row or a code block. */
export interface Statement {
  /**
   * A `title` starts a section, and a `heading` is one level down. A sentence `opens` a paragraph or `continues` it.
   * A table is a `header` and its `row`s. A `quote` has one piece of code, and an `unknown` is an open question.
   */
  form: "title" | "heading" | "opens" | "continues" | "item" | "header" | "row" | "quote" | "unknown";
  pieces: Piece[];
  /** How many lists lie around the list that an item is in. */
  depth?: number;
  /** An item's number, in a numbered list. */
  number?: number;
}

export const citationsOf = ({ pieces }: Pick<Statement, "pieces">): SourceRange[] =>
  pieces.flatMap((piece) => (piece.type === "citation" ? [rangeOf(piece)] : []));

/** Whether a statement says something about the code that its lines could confirm. */
export const isClaim = ({ form }: Statement): boolean => ["opens", "continues", "item", "row"].includes(form);

/** What a reader would see, less the citations. */
export const wordingOf = (pieces: readonly Piece[]): string =>
  pieces.map((piece) => (piece.type === "citation" ? "" : piece.text)).join("");

/** A statement as a model writes it. */
export function notationOf({ pieces }: Pick<Statement, "pieces">, label = formatRange): string {
  const written = withBoldMarks(pieces, (piece) => {
    if (piece.type === "citation") return `\`${label(piece)}\``;
    return piece.type === "code" ? `\`${piece.text}\`` : piece.text;
  });
  return written.join("").trim();
}

/** Joins neighbouring pieces of one style, so that the checks see whole words. */
export function joinPieces<Kind extends Piece>(pieces: readonly Kind[]): Kind[] {
  const joined: Kind[] = [];
  for (const piece of pieces) {
    const last = joined.at(-1);
    const isProse = piece.type === "text" || piece.type === "strong";
    if (isProse && last?.type === piece.type && "text" in last && "text" in piece) last.text += piece.text;
    else joined.push({ ...piece });
  }
  return joined;
}

/** Puts any number of ranges in each citation's place. One that goes takes its brackets or its comma with it. */
export function replaceCitations(pieces: readonly Piece[], replace: (range: SourceRange) => SourceRange[]): Piece[] {
  // A private-use character marks each gap, so that only the punctuation around a gap is tidied.
  const gap = "\ue000";
  const replaced = pieces.flatMap((piece): Piece[] => {
    if (piece.type !== "citation") return [piece];
    const ranges = replace(rangeOf(piece));
    if (ranges.length === 0) return [{ type: "text", text: gap }];
    return ranges.flatMap((range, at): Piece[] => [
      ...(at > 0 ? [{ type: "text" as const, text: ", " }] : []),
      { type: "citation", ...rangeOf(range) },
    ]);
  });
  const tidy = (text: string) =>
    text.replace(/\ue000(?:[,;] ?\ue000)+/g, gap).replace(/ ?\(\ue000\)|[,;] ?\ue000|\ue000[,;] ?| ?\ue000/g, "");
  return joinPieces(replaced)
    .map((piece) => (piece.type === "text" ? { ...piece, text: tidy(piece.text) } : piece))
    .filter((piece) => piece.type === "citation" || piece.text !== "");
}
