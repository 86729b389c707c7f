/**
 * The query analyser. `parseQuery` needs only the text, and gives the terms that search looks up. `analyse.ts` builds
 * on the same words and names for callers that can also consult the index.
 */

import { CairnError } from "@x/common";
import { weights } from "../ranking/weights";
import { characterPairs, partsOf, scriptRuns, termOf, wordsOf } from "../terms";
import { prefixesOf } from "./spellings";
import { stopWords } from "./stop-words";

const longestQuery = 10_000;

export interface QueryTerm {
  term: string;
  weight: number;
}

export interface Query {
  terms: QueryTerm[];
  /** The words that are spelled like identifiers. */
  names: string[];
  /** The whole query is one name, perhaps qualified. */
  isSymbol: boolean;
  /** If so, and the name has several parts, the term of the parts joined. */
  wholeName: string | undefined;
}

export function parseQuery(text: string, emphasis?: ReadonlyMap<string, number>): Query {
  if (text.trim() === "" || text.length > longestQuery) {
    const message = `A query must have between 1 and ${longestQuery} characters. Give a few words or a name.`;
    throw new CairnError("invalid_input", message, { value: text.slice(0, 100) });
  }
  const words = wordsOf(text);
  const isSymbol = !/\s/.test(text.trim());
  const content = contentWords(text);
  const lastParts = partsOf(words.at(-1) ?? "");
  const terms = new Map<string, number>();
  const weightOf = (word: string) => emphasis?.get(word) ?? 1;
  const add = (found: readonly string[], weight: number) => {
    if (weight > 0) for (const term of found) terms.set(term, weight);
  };
  for (const word of isSymbol ? [] : content) add(prefixesOf(word), weights.abbreviations * weightOf(word));
  for (const { term, pair } of joinedPairs(words)) add([term], weights.joinedWords * Math.max(...pair.map(weightOf)));
  for (const word of content) add(queryTermsOf(word), weightOf(word));
  return {
    terms: [...terms].map(([term, weight]) => ({ term, weight })),
    names: isSymbol ? words.slice(-1) : [...new Set(words.filter((word) => isIdentifier(word, text)))],
    isSymbol,
    wholeName: isSymbol && lastParts.length > 1 ? termOf(lastParts.join("")) : undefined,
  };
}

const isStopWord = (word: string) => stopWords.has(word.toLowerCase());

/** The distinct words of a query, without stop words unless it has nothing else. */
export function contentWords(text: string): string[] {
  const words = [...new Set(wordsOf(text))].filter((word) => queryTermsOf(word).length > 0);
  return words.every(isStopWord) ? words : words.filter((word) => !isStopWord(word));
}

/** The terms to look up for a word. The last is the most specific. */
export function queryTermsOf(word: string): string[] {
  return scriptRuns(word).flatMap(({ text, unspaced }) => {
    if (unspaced) return [...text].length > 1 ? characterPairs(text) : [text];
    const parts = partsOf(text);
    if (parts.length <= 1) return parts.map(termOf);
    return [...parts.filter((part) => part.length > 1 && !isStopWord(part)), parts.join("")].map(termOf);
  });
}

/** "rate limit" also finds `rateLimit` and `ratelimit`. */
function joinedPairs(words: readonly string[]) {
  return words.slice(1).flatMap((word, at) => {
    const pair = [words[at] ?? "", word];
    return pair.every(isStopWord) ? [] : [{ term: termOf(pair.flatMap(partsOf).join("")), pair }];
  });
}

/** Whether a word is made of several, as `rateLimit` and `rate_limit` are. */
export const isCompound = (word: string): boolean => /[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|_/.test(word);

const isWrittenAsCode = (word: string, text: string) =>
  isCompound(word) || [`${word}(`, `\`${word}\``, `::${word}`, `.${word}`].some((spelling) => text.includes(spelling));

/** Whether a query spells a word as an identifier or a proper name. In a title, capitals mean nothing. */
export function isName(word: string, text: string): boolean {
  const isCapitalised = /^[A-Z]/.test(word) && !text.trimStart().startsWith(word) && /(^|\s)[a-z]/.test(text);
  return isCapitalised || isWrittenAsCode(word, text);
}

/** A bare acronym, such as HTTP, names a subject and not something that the code defines. */
const isIdentifier = (word: string, text: string) =>
  !isStopWord(word) && (/^[A-Z][a-z]/.test(word) ? isName(word, text) : isWrittenAsCode(word, text));
