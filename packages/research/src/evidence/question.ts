import type { FileRole } from "@x/common";
import type { SearchView } from "@x/search";
import { contentWords, partsOf, queryTermsOf, rarity, termsOf, wordsOf } from "@x/search/internal";

/** A word of the question, or a part of one of its identifiers. */
export interface QuestionWord {
  word: string;
  /** What the index lists it under. */
  term: string;
  /** How many chunks hold it. */
  chunks: number;
  /** Its inverse document frequency. */
  weight: number;
  /** Spelled like an identifier or a proper name. */
  isName: boolean;
}

/** A question, weighed against a repository. */
export interface Question {
  text: string;
  words: QuestionWord[];
  /** The words that are spelled like identifiers or proper names. */
  names: string[];
  /** The kinds of file, besides source, that it speaks of. */
  roles: Set<FileRole>;
}

/** They say what kind of answer is wanted, and nothing about where it lies. */
const framingWords = new Set(
  `work works working happen happens happening explain describe show tell please exactly actually internally
  implemented codebase repository repo project here used`.split(/\s+/),
);

const roleWords: [FileRole, RegExp][] = [
  ["test", /^(tests?|tested|testing|specs?)$/],
  ["docs", /^(docs|readme|changelog|guide|tutorial)$/],
  ["example", /^(examples?|demos?|benchmarks?)$/],
  ["vendored", /^(vendored|vendor)$/],
];

export const isCompound = (word: string): boolean => /[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|_/.test(word);

function isName(word: string, text: string): boolean {
  const isCapitalised = /^[A-Z]/.test(word) && !text.trimStart().startsWith(word) && /(^|\s)[a-z]/.test(text);
  const spellings = [`${word}(`, `\`${word}\``, `::${word}`, `.${word}`];
  return isCompound(word) || isCapitalised || spellings.some((spelling) => text.includes(spelling));
}

/** The question without the words that only frame it, unless it has no others. */
export function subjectOf(text: string): string {
  const subject = text.replace(/(?<![\w.`])[a-z]+(?![\w(`])/gi, (word) =>
    framingWords.has(word.toLowerCase()) ? "" : word,
  );
  const telling = new Set(contentWords(text));
  return wordsOf(subject).some((word) => telling.has(word)) ? subject.replace(/\s+/g, " ").trim() : text;
}

/** A word, and its parts if it is an identifier or is written in a script with no spaces. */
function piecesOf(word: string): string[] {
  const terms = queryTermsOf(word);
  if (terms.length === 1) return [word];
  return /^\w+$/.test(word) ? [word, ...partsOf(word).filter((part) => terms.includes(termsOf(part)[0] ?? ""))] : terms;
}

/** How many chunks hold each of some words. */
export async function frequenciesOf(search: SearchView, words: readonly string[]): Promise<Map<string, number>> {
  const found = words.length > 0 ? await search.termFrequencies(words.join(" ")) : [];
  return new Map(found.map(({ word, chunks }) => [word, chunks]));
}

export async function readQuestion(search: SearchView, asked: string): Promise<Question> {
  const text = subjectOf(asked);
  const written = contentWords(text);
  const names = written.filter((word) => isName(word, asked));
  const { chunks: all } = await search.counts();
  const words = new Map<string, QuestionWord>();
  for (const [word, chunks] of await frequenciesOf(search, [...written, ...written.flatMap(piecesOf)])) {
    const term = queryTermsOf(word).at(-1) ?? word;
    const isWhole = !written.includes(word) || /^\w+$/.test(word) || piecesOf(word).length === 1;
    if (words.has(term) || !isWhole) continue;
    words.set(term, { word, term, chunks, weight: rarity(chunks, all), isName: names.includes(word) });
  }
  const parts = written.flatMap(partsOf);
  const roles = roleWords.filter(([, pattern]) => parts.some((part) => pattern.test(part))).map(([role]) => role);
  return { text, words: [...words.values()], names, roles: new Set(roles) };
}
