import { CairnError } from "@x/common";
import type { DocumentRole } from "../storage/prepare";
import { characterPairs, partsOf, scriptRuns, termOf, wordsOf } from "../terms";
import { stopWords } from "./stop-words";
import type { Weights } from "./weights";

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
  /** The kinds of file that the query asks for, which are then not demoted. */
  wantedRoles: Set<DocumentRole>;
}

const roleWords: [DocumentRole, RegExp][] = [
  ["test", /^(tests?|tested|testing|specs?|fixtures?)$/],
  ["docs", /^(docs|documentation|documented|readme|changelog|guide|tutorial)$/],
  ["example", /^(examples?|demos?|benchmarks?)$/],
  ["vendored", /^(vendored|vendor)$/],
  ["generated", /^(generated|minified)$/],
];

export function parseQuery(text: string, weights: Weights): Query {
  if (text.trim() === "" || text.length > longestQuery) {
    const message = `A query must have between 1 and ${longestQuery} characters. Give a few words or a name.`;
    throw new CairnError("invalid_input", message, { value: text.slice(0, 100) });
  }
  const words = wordsOf(text);
  const isSymbol = !/\s/.test(text.trim());
  const terms = new Map(joinedPairs(words).map((term) => [term, weights.joinedWords]));
  for (const word of contentWords(text)) for (const term of queryTermsOf(word)) terms.set(term, 1);
  const parts = words.flatMap(partsOf);
  return {
    terms: [...terms].map(([term, weight]) => ({ term, weight })).filter(({ weight }) => weight > 0),
    names: isSymbol ? words.slice(-1) : [...new Set(words.filter((word, at) => isIdentifier(word, at, text)))],
    isSymbol,
    wantedRoles: new Set(roleWords.filter(([, word]) => parts.some((part) => word.test(part))).map(([role]) => role)),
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
function joinedPairs(words: readonly string[]): string[] {
  return words.slice(1).flatMap((word, at) => {
    const pair = [words[at] ?? "", word];
    return pair.every(isStopWord) ? [] : [termOf(pair.flatMap(partsOf).join(""))];
  });
}

function isIdentifier(word: string, position: number, text: string): boolean {
  if (isStopWord(word)) return false;
  if (/[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|_/.test(word) || (position > 0 && /^[A-Z][a-z]/.test(word))) return true;
  return [`${word}(`, `\`${word}\``, `::${word}`, `.${word}`].some((spelling) => text.includes(spelling));
}
