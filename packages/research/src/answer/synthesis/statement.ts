/** The sections that a model writes. Code writes the others. */
export const topics = [
  "Overview",
  "Core components",
  "Flow and usage",
  "Configuration",
  "Recommendation",
  "Unknowns",
] as const;

export type Topic = (typeof topics)[number];

/** What a model wrote, piece by piece. A `reference` is its `[n]`. */
export type Piece = { type: "text" | "strong" | "code"; text: string } | { type: "reference"; number: number };

/** The unit that is checked, repaired or removed: a sentence, a list item or a code block. */
export interface Statement {
  topic: Topic;
  /** A sentence that `continues` joins the paragraph before it. A quote has one piece of code. */
  form: "opens" | "continues" | "item" | "quote";
  pieces: Piece[];
}

/** The number of a reference to a source that the model was not shown. */
const unknownSource = 0;

export const referencesOf = ({ pieces }: Statement): number[] =>
  pieces.flatMap((piece) => (piece.type === "reference" ? [piece.number] : []));

/** What a reader would see, less the citations. */
export const wordingOf = (pieces: readonly Piece[]): string =>
  pieces.map((piece) => (piece.type === "reference" ? "" : piece.text)).join("");

/** A statement in the notation that the model wrote it in. */
export function notationOf({ pieces }: Pick<Statement, "pieces">): string {
  const written = pieces.map((piece) => {
    if (piece.type === "reference") return `[${piece.number === unknownSource ? "?" : piece.number}]`;
    return piece.type === "code" ? `\`${piece.text}\`` : piece.text;
  });
  return written.join("").trim();
}

/** Rewrites references, and only those: `argv[1]` is text or code by now. */
export function renumber(statement: Statement, numberOf: (written: number) => number | undefined): Statement {
  const pieces = statement.pieces.map((piece) =>
    piece.type === "reference" ? { ...piece, number: numberOf(piece.number) ?? unknownSource } : piece,
  );
  return { ...statement, pieces };
}
