import type { StoredChunk } from "@x/search";
import { type QueryWord, type TextScorer, type TextScores, wordsOf } from "@x/search/internal";
import { codeLines } from "./code-lines";

/** How well a chunk's own text and names match the question. */
export interface Match extends TextScores {
  /** How well the question describes one of the names that the chunk defines. */
  name: number;
  /** The same for the chunk's own name, or that of the class or module around it. */
  scope: number;
  /** The total weight of the question's identifiers that the chunk defines. */
  defines: number;
  /** BM25 of its doc line. */
  doc: number;
  /** For a function, BM25 of its code without the comments, in proportion to how much code it has. */
  logic: number;
}

/** A function with a body says more than a one-line wrapper, up to this many lines of code. */
const fullBodyLines = 16;

function logicScore(chunk: StoredChunk, scorer: TextScorer): number {
  const code = codeLines(chunk);
  return Math.min(1, code.length / fullBodyLines) * scorer.text(code.join("\n")).bm25;
}

export function matchChunk(chunk: StoredChunk, words: readonly QueryWord[], scorer: TextScorer): Match {
  const { text, kind, symbol = "", scope = "", definitions, doc = "" } = chunk;
  const defined = [symbol, ...definitions];
  const ownNames = new Set([...defined, scope].flatMap(wordsOf));
  const scores = scorer.text(text);
  return {
    ...scores,
    logic: scores.coverage > 0 && (kind === "function" || kind === "method") ? logicScore(chunk, scorer) : 0,
    name: defined.reduce((best, each) => Math.max(best, scorer.name(each)), 0),
    scope: Math.max(scorer.name(scope), scorer.name(symbol)),
    defines: words.reduce((sum, { word, weight, isName }) => sum + (isName && ownNames.has(word) ? weight : 0), 0),
    doc: scorer.text(doc).bm25,
  };
}

/** The highest value of each measure. None is 0, so each can be divided by. */
export function maximaOf(matches: readonly Match[]): Match {
  const max = (key: keyof Match) => matches.reduce((most, match) => Math.max(most, match[key]), 1e-9);
  return {
    bm25: max("bm25"),
    coverage: max("coverage"),
    phrase: max("phrase"),
    name: max("name"),
    scope: max("scope"),
    defines: max("defines"),
    doc: max("doc"),
    logic: max("logic"),
  };
}
