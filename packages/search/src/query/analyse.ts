import type { DocumentRole } from "@x/files/roles";
import { idf } from "../ranking/bm25";
import { partsOf, termsOf, wordsOf } from "../terms";
import type { SearchView } from "../types";
import { contentWords, isName, type QueryTerm, queryTermsOf } from "./parse";
import { rolesNamedBy } from "./roles";
import { abbreviationOf, respellings } from "./spellings";
import { framingWords } from "./stop-words";

/** A word of a query, or a part of one of its identifiers. Its weight is its idf. */
export interface QueryWord extends QueryTerm {
  word: string;
  /** How many chunks hold it. */
  chunks: number;
  /** It is spelled like an identifier or a proper name. */
  isName: boolean;
  /** It is only a part of a word that was written. */
  isPart: boolean;
}

export interface AnalysedQuery {
  /** What to search for: the query without its framing words, in the repository's spelling. */
  text: string;
  words: QueryWord[];
  /** How many chunks the repository has. */
  chunks: number;
  /** Words that the repository lacks, and the spellings that took their place. */
  respelled: Map<string, string>;
  /** The words that look like the name or path of a file. */
  files: string[];
  /** The kinds of file, besides source, that it names. */
  roles: Set<DocumentRole>;
}

const maxRespelled = 4;
/** The most characters in one look-up, well within what search accepts. */
const longestLookUp = 8_000;

/** A word that is not written as code, and the word after it. */
const plainWord = /(?<![\w.`])[a-z]+(?![\w(`])(?=(?: (\w+))?)/gi;

/**
 * The query without the words that only frame it, unless it has no others. A framing word stays when the code joins
 * it to the next word: "project root" keeps both where there is a `projectRoot`.
 */
async function withoutFraming(search: SearchView, text: string): Promise<string> {
  const content = new Set(contentWords(text));
  const isFraming = (word: string) => framingWords.has(word.toLowerCase());
  const compounds = [...text.matchAll(plainWord)].flatMap(([word, next = ""]) =>
    isFraming(word) && content.has(next) && !isFraming(next) ? [`${word}_${next}`] : [],
  );
  const frequencies = await frequenciesOf(search, compounds);
  const subject = text.replace(plainWord, (word, next) =>
    isFraming(word) && !frequencies.get(`${word}_${next}`) ? "" : word,
  );
  return wordsOf(subject).some((word) => content.has(word)) ? subject.replace(/\s+/g, " ").trim() : text;
}

/** A word, and its parts if it is an identifier. A run of a script with no spaces is only its pairs of characters. */
function piecesOf(word: string): string[] {
  const terms = queryTermsOf(word);
  if (terms.length === 1) return [word];
  return /^\w+$/.test(word) ? [word, ...partsOf(word).filter((part) => terms.includes(termsOf(part)[0] ?? ""))] : terms;
}

/** How many chunks hold each of some words. */
export async function frequenciesOf(search: SearchView, words: readonly string[]): Promise<Map<string, number>> {
  const query = [...new Set(words)].join(" ").slice(0, longestLookUp);
  const found = query === "" ? [] : await search.termFrequencies(query);
  return new Map(found.map(({ word, chunks }) => [word, chunks]));
}

/** For words that occur nowhere, the usual abbreviation or the likely intended spelling, if that does occur. */
async function respell(search: SearchView, text: string): Promise<Map<string, string>> {
  const absent = [...(await frequenciesOf(search, contentWords(text)))].filter(([, chunks]) => chunks === 0);
  const respelled = new Map<string, string>();
  for (const [word] of absent.filter(([each]) => !isName(each, text)).slice(0, maxRespelled)) {
    const spellings = await frequenciesOf(search, [abbreviationOf(word) ?? [], respellings(word)].flat());
    // A short stem is too easy to hit by chance: "maining" would find "main".
    const isLikely = (each: string) => each === abbreviationOf(word) || (termsOf(each)[0]?.length ?? 0) >= 5;
    const [spelling] = [...spellings].find(([each, chunks]) => chunks > 0 && isLikely(each)) ?? [];
    if (spelling) respelled.set(word, spelling);
  }
  return respelled;
}

/**
 * Reads a query against an index. "Explain the subttoal in cartTotal" may become "the subtotal in cartTotal", with the
 * words `subtotal`, `cartTotal`, `cart` and `total`. If the query was cut from a sentence, pass that as `sentence`,
 * since a capital at its start marks no name.
 */
export async function analyseQuery(search: SearchView, query: string, sentence = query): Promise<AnalysedQuery> {
  const subject = await withoutFraming(search, query);
  const respelled = await respell(search, subject);
  const text = subject.replace(plainWord, (word) => respelled.get(word) ?? word);
  const written = contentWords(text);
  const { chunks: all } = await search.counts();
  const words = new Map<string, QueryWord>();
  for (const [word, chunks] of await frequenciesOf(search, written.flatMap(piecesOf))) {
    const term = queryTermsOf(word).at(-1) ?? word;
    if (words.has(term)) continue;
    const isPart = !written.includes(word);
    words.set(term, {
      word,
      term,
      chunks,
      weight: idf(chunks, all),
      isName: !isPart && isName(word, sentence),
      isPart,
    });
  }
  const spellings = text.split(/[\s`'"(),:;?]+/).map((word) => word.replace(/^\.\/|\.$/g, ""));
  return {
    text,
    words: [...words.values()],
    chunks: all,
    respelled,
    files: spellings.filter((word) => /\.\w+$/.test(word)),
    roles: rolesNamedBy(written.flatMap(partsOf)),
  };
}
