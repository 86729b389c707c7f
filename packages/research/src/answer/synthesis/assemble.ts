import { groupBy } from "@x/common";
import { kindOf } from "../../document/sections";
import { cite, commaSeparated, paragraph, text } from "../../document/spans";
import type { Block, Section, Span } from "../../document/types";
import { snippetOf } from "../evidence/excerpt";
import { findQuote } from "./quotes";
import type { Source } from "./sources";
import { notationOf, type Piece, referencesOf, type Statement, topics, wordingOf } from "./statement";

/** Sets each run of references as `(path:line-line, …)`, taking the ranges from the evidence. */
function spansOf(pieces: readonly Piece[], sources: readonly Source[]): Span[] {
  const spans: Span[] = [];
  const run = new Set<Source>();
  for (const [at, piece] of pieces.entries()) {
    const beforeReference = pieces[at + 1]?.type === "reference";
    if (piece.type !== "reference") {
      const trimmed = beforeReference || at === pieces.length - 1;
      spans.push(trimmed ? { ...piece, text: piece.text.trimEnd() } : piece);
      continue;
    }
    const source = sources[piece.number - 1];
    if (source) run.add(source);
    if (beforeReference) continue;
    spans.push(text(" ("), ...commaSeparated([...run].map(({ excerpt }) => cite(excerpt))), text(")"));
    run.clear();
  }
  return spans;
}

/** The lines come from the index, so that nothing the model changed or left out is shown as source. */
function quoteBlocks(statement: Statement, sources: readonly Source[]): Block[] {
  const excerpt = sources[(referencesOf(statement)[0] ?? 0) - 1]?.excerpt;
  const found = excerpt && findQuote(wordingOf(statement.pieces), excerpt);
  if (!found) return [];
  const snippet = snippetOf(excerpt, found.first, found.last);
  return [paragraph(text("From "), cite(snippet), text(":")), snippet];
}

function blocksOf(statements: readonly Statement[], sources: readonly Source[]): Block[] {
  const blocks: Block[] = [];
  for (const statement of statements) {
    const { form, pieces } = statement;
    const last = blocks.at(-1);
    if (form === "quote") blocks.push(...quoteBlocks(statement, sources));
    else if (form === "continues" && last?.type === "paragraph")
      last.spans.push(text(" "), ...spansOf(pieces, sources));
    else blocks.push({ type: form === "item" ? "item" : "paragraph", spans: spansOf(pieces, sources) });
  }
  return blocks;
}

/** Checked statements as sections, and the model's unknowns as sentences. `sources` is in order of number. */
export function assemble(statements: readonly Statement[], sources: readonly Source[]) {
  const byTopic = groupBy(statements, ({ topic }) => topic);
  const sections: Section[] = topics
    .filter((topic) => topic !== "Unknowns")
    .map((title) => ({ kind: kindOf({ title }), title, blocks: blocksOf(byTopic.get(title) ?? [], sources) }));
  const unknowns = (byTopic.get("Unknowns") ?? [])
    .filter(({ form }) => form !== "quote")
    .map(({ pieces }) => notationOf({ pieces: pieces.filter((piece) => piece.type !== "reference") }))
    .map((sentence) => sentence.replace(/ +(?=[.,;](\s|$))/g, ""));
  return { sections, unknowns };
}
