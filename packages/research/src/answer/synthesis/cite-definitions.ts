import { chainOf, mentionsIn } from "../../citations/mentions";
import { cite, text } from "../../document/spans";
import type { Shown } from "./shown";
import { citationsOf, isClaim, type Piece, type Statement } from "./statement";

/**
 * Small models forget to cite. In a reply with no citation at all, each name that exactly one shown unit defines gets
 * a citation of that unit. The checks then treat it like any other.
 */
export function citeDefinitions(statements: readonly Statement[], shown: Shown): readonly Statement[] {
  if (statements.some((statement) => citationsOf(statement).length > 0)) return statements;
  const withCitation = (piece: Piece): Piece[] => {
    const [mention] = piece.type === "code" ? mentionsIn(piece) : [];
    const [definition, rival] = mention?.kind === "name" ? shown.definitionsOf(chainOf(mention.text).at(-1) ?? "") : [];
    return definition && !rival ? [piece, text(" ("), cite(definition), text(")")] : [piece];
  };
  return statements.map((statement) =>
    isClaim(statement) ? { ...statement, pieces: statement.pieces.flatMap(withCitation) } : statement,
  );
}
