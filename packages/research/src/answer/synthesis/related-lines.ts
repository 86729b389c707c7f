/*
 * A true statement often takes a detail from lines that it does not cite: it cites where a time-out is used, and gives
 * the default that is set in another file. This finds those lines among all that the writer was shown, so that the
 * checker can confirm the detail and need not cut it.
 */
import { spellingOf, wordPartsOf } from "../../citations/holds";
import { wordsOf } from "../../citations/mentions";
import { containsLine } from "../../document/spans";
import type { SourceRange } from "../../document/types";
import type { Excerpt } from "../evidence/types";

/** Gives the passages that best match what `wording` says and the `known` lines do not. */
export type FindRelated = (wording: string, known: readonly SourceRange[]) => SourceRange[];

const mostPassages = 3;
/** A passage is matched by three lines, and shown with this many more on either side. */
const margin = 4;
/** A term that the known lines have already only helps to tell which "100" is meant. */
const knownTermWeight = 0.4;
/** Words are cut to this length, so that "batches" matches `BATCH`. */
const stemLength = 5;

/** The numbers and word stems of a text, and each name of several words as a whole. */
function termsOf(text: string): Set<string> {
  const stems = wordPartsOf(text).flatMap((part) => (part.length > 2 ? part.slice(0, stemLength) : []));
  const names = wordsOf(text).filter((word) => wordPartsOf(word).length > 1);
  return new Set([...stems, ...names.map(spellingOf), ...(text.match(/\d+/g) ?? [])]);
}

export function relatedLinesIn(excerpts: readonly Excerpt[]): FindRelated {
  const lines = excerpts.flatMap(({ path, startLine, text }) =>
    text.split("\n").map((line, at) => ({ path, line: startLine + at, terms: termsOf(line) })),
  );
  const linesWith = new Map<string, number>();
  for (const { terms } of lines) for (const term of terms) linesWith.set(term, (linesWith.get(term) ?? 0) + 1);
  const rarityOf = (term: string) => Math.log(1 + lines.length / (linesWith.get(term) ?? 1));

  function bestPassage(wanted: readonly string[], known: readonly SourceRange[]): SourceRange | undefined {
    const isKnown = lines.map((place) => known.some((range) => containsLine(range, place)));
    const missing = new Set(wanted.filter((term) => !lines.some(({ terms }, at) => isKnown[at] && terms.has(term))));
    let best: { score: number; passage?: SourceRange } = { score: 0 };
    for (const [at, { path, line, terms }] of lines.entries()) {
      if (isKnown[at] || !wanted.some((term) => missing.has(term) && terms.has(term))) continue;
      const near = lines.slice(Math.max(0, at - 1), at + 2).filter((other) => other.path === path);
      const score = wanted
        .filter((term) => near.some((other) => other.terms.has(term)))
        .reduce((sum, term) => sum + rarityOf(term) * (missing.has(term) ? 1 : knownTermWeight), 0);
      if (score > best.score) best = { score, passage: { path, startLine: line - margin, endLine: line + margin } };
    }
    return best.passage;
  }

  return (wording, known) => {
    const wanted = [...termsOf(wording)].filter((term) => linesWith.has(term));
    const found: SourceRange[] = [];
    while (found.length < mostPassages) {
      const passage = bestPassage(wanted, [...known, ...found]);
      if (!passage) break;
      found.push(passage);
    }
    return found;
  };
}
