import { chainOf, mentionsIn } from "../../citations/mentions";
import { type CheckOptions, holds } from "./check";
import type { Source } from "./sources";
import { type Piece, referencesOf, type Statement, wordingOf } from "./statement";

const word = /(?<![\w./\\-])\w+(?:\.\w+){0,5}(?:\(\))?(?![\w/(-]|\.\w)/g;
/** A unit may be called `open`, but only a word with an underscore or a second hump is surely code. */
const isSurelyCode = (text: string) => /[a-z\d][A-Z]|_/.test(text);

function definerOf(piece: Piece, { citable, facts }: CheckOptions): Source | undefined {
  const [mention] = piece.type === "code" ? mentionsIn(piece) : [];
  if (mention?.kind !== "name") return undefined;
  const [source, rival] = [...citable.values()].filter(
    ({ excerpt }) => excerpt.symbol === chainOf(mention.text).at(-1) && holds(excerpt, mention, facts),
  );
  return rival ? undefined : source;
}

/** Sets as code the names of sources that the model left bare. */
function markNames(piece: Piece, options: CheckOptions): Piece[] {
  if (piece.type === "reference" || piece.type === "code") return [piece];
  const pieces: Piece[] = [];
  let from = 0;
  for (const { 0: text, index } of piece.text.matchAll(word)) {
    const name: Piece = { type: "code", text };
    if (!isSurelyCode(text) || !definerOf(name, options)) continue;
    pieces.push({ ...piece, text: piece.text.slice(from, index) }, name);
    from = index + text.length;
  }
  return [...pieces, { ...piece, text: piece.text.slice(from) }].filter((part) => wordingOf([part]) !== "");
}

/** Small models forget to cite. A statement with no citation gets one for each name that exactly one source defines. */
export function citeDefinitions(statement: Statement, options: CheckOptions): Statement {
  if (statement.form === "quote" || statement.topic === "Unknowns" || referencesOf(statement).length > 0)
    return statement;
  const cited = new Set<Source>();
  const pieces = statement.pieces
    .flatMap((piece) => markNames(piece, options))
    .flatMap((piece): Piece[] => {
      const source = definerOf(piece, options);
      if (!source || cited.has(source)) return [piece];
      cited.add(source);
      return [piece, { type: "reference", number: source.number }];
    });
  return { ...statement, pieces };
}
