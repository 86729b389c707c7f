import { memoize } from "@x/common";
import type { QueryWord } from "../query/analyse";
import { abbreviationOf, isPrefixAbbreviation } from "../query/spellings";
import { partsOf, termsOf, wordsOf } from "../terms";
import { saturate } from "./bm25";

export interface TextScores {
  bm25: number;
  /** The total weight of the query's words that the text holds. */
  coverage: number;
  /** The total weight of the pairs of words that are adjacent both in the query and in the text. */
  phrase: number;
}

/** Scores text that is at hand, such as a chunk without its comments, which the postings cannot do. */
export interface TextScorer {
  text(text: string): TextScores;
  /** How well the query describes a name: the weight of the name's parts that match, times their share of the name. */
  name(name: string): number;
}

const parameters = { k1: 1.2, b: 0.75 };
/** The length in words of a typical chunk, which stands in for the mean length. */
const typicalWords = 120;
/** `expr` counts for this share of "expression". */
const abbreviationShare = 0.7;
/** Words up to this length, such as `of` and `the`, do not break a phrase. */
const longestFiller = 3;

export function createTextScorer(words: readonly QueryWord[]): TextScorer {
  const positions = new Map(words.map(({ term }, at) => [term, at]));
  const positionsIn = memoize((word: string) => termsOf(word).flatMap((term) => positions.get(term) ?? []));
  const weightAt = (at: number) => words[at]?.weight ?? 0;
  const byAbbreviation = new Map(words.map((word) => [abbreviationOf(word.word), word]));

  const weightOfPart = memoize((part: string) => {
    const [at] = positionsIn(part);
    if (at !== undefined) return weightAt(at);
    const sharesStart = ({ word }: QueryWord) =>
      isPrefixAbbreviation(part, word.toLowerCase()) || isPrefixAbbreviation(word.toLowerCase(), part);
    return abbreviationShare * ((byAbbreviation.get(part) ?? words.find(sharesStart))?.weight ?? 0);
  });

  const name = memoize((written: string) => {
    const weights = [...new Set(wordsOf(written).flatMap(partsOf))].map((part) => weightOfPart(part));
    const share = weights.filter(Boolean).length / (weights.length || 1);
    return share * weights.reduce((sum, weight) => sum + weight, 0);
  });

  function text(source: string): TextScores {
    const all = wordsOf(source);
    const counts = new Map<number, number>();
    const pairs = new Set<number>();
    let previous = Number.NaN;
    for (const word of all) {
      const found = positionsIn(word);
      for (const at of found) {
        counts.set(at, (counts.get(at) ?? 0) + 1);
        if (Math.abs(at - previous) === 1) pairs.add(Math.min(at, previous));
        previous = at;
      }
      if (found.length === 0 && word.length > longestFiller) previous = Number.NaN;
    }
    const scores = { bm25: 0, coverage: 0, phrase: 0 };
    for (const [at, count] of counts) {
      scores.bm25 += weightAt(at) * saturate(parameters, count, all.length / typicalWords);
      scores.coverage += weightAt(at);
    }
    for (const at of pairs) scores.phrase += weightAt(at) + weightAt(at + 1);
    return scores;
  }

  return { text, name };
}
