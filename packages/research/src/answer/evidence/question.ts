import type { FileRole } from "@x/files/roles";
import type { SearchView } from "@x/search";
import { contentWords, partsOf, queryTermsOf, rarity, termsOf, wordsOf } from "@x/search/internal";
import { abbreviationOf, addition, asksToAdd, behaviour, framingWords, respellings, roleWords } from "./vocabulary";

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
  /** It is only a part of a word that was written. */
  isPart: boolean;
}

/** A question, weighed against a repository. */
export interface Question {
  asked: string;
  /** How many chunks the repository has. */
  chunks: number;
  /** What to search for. */
  text: string;
  words: QuestionWord[];
  /** Words that the repository lacks, and the spellings that took their place. */
  respelled: Map<string, string>;
  /** What it spells like the name or path of a file. */
  files: string[];
  /** From 0 to 1: how far it asks in a few words about behaviour, and so leaves open where to look. */
  openness: number;
  /** The kinds of file, besides source, that it speaks of. */
  roles: Set<FileRole>;
}

const mostRespelled = 4;
const openWords = 2;
/** The most characters in one look-up, well within what search accepts. */
const longestLookUp = 8_000;

export const isCompound = (word: string): boolean => /[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|_/.test(word);

function isName(word: string, text: string): boolean {
  const isCapitalised = /^[A-Z]/.test(word) && !text.trimStart().startsWith(word) && /(^|\s)[a-z]/.test(text);
  const spellings = [`${word}(`, `\`${word}\``, `::${word}`, `.${word}`];
  return isCompound(word) || isCapitalised || spellings.some((spelling) => text.includes(spelling));
}

const replaceWords = (text: string, replace: (word: string, at: number) => string) =>
  text.replace(/(?<![\w.`])[a-z]+(?![\w(`])/gi, replace);

/** The question without the words that only frame it, unless it has no others. "Work stealing" keeps its work. */
export function subjectOf(text: string): string {
  const telling = new Set(contentWords(text));
  const isFraming = (word: string, next = "") =>
    framingWords.has(word.toLowerCase()) && !(word === "work" && telling.has(next) && !framingWords.has(next));
  const subject = replaceWords(text, (word, at) =>
    isFraming(word, /^ (\w+)/.exec(text.slice(at + word.length))?.[1]) ? "" : word,
  );
  return wordsOf(subject).some((word) => telling.has(word)) ? subject.replace(/\s+/g, " ").trim() : text;
}

/** In "how do I add a new format?", only the format says where to look. */
const withoutAddition = (asked: string) =>
  asked.replace(addition, (phrase, at) =>
    / (an?|new|for)$/i.test(phrase) && /\w/.test(asked.slice(at + phrase.length)) ? "" : phrase,
  );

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
  for (const [word] of absent.filter(([each]) => !isName(each, text)).slice(0, mostRespelled)) {
    const spellings = await frequenciesOf(search, [abbreviationOf(word) ?? [], respellings(word)].flat());
    // A short stem is too easy to hit by chance: "maining" would find "main".
    const isLikely = (each: string) => each === abbreviationOf(word) || (termsOf(each)[0]?.length ?? 0) >= 5;
    const [spelling] = [...spellings].find(([each, chunks]) => chunks > 0 && isLikely(each)) ?? [];
    if (spelling) respelled.set(word, spelling);
  }
  return respelled;
}

export async function readQuestion(search: SearchView, asked: string): Promise<Question> {
  const subject = subjectOf(withoutAddition(asked));
  const respelled = await respell(search, subject);
  const text = replaceWords(subject, (word) => respelled.get(word) ?? word);
  const written = contentWords(text);
  const { chunks: all } = await search.counts();
  const words = new Map<string, QuestionWord>();
  for (const [word, chunks] of await frequenciesOf(search, written.flatMap(piecesOf))) {
    const term = queryTermsOf(word).at(-1) ?? word;
    const isPart = !written.includes(word);
    if (words.has(term)) continue;
    words.set(term, {
      word,
      term,
      chunks,
      weight: rarity(chunks, all),
      isName: !isPart && isName(word, asked),
      isPart,
    });
  }
  const spellings = text.split(/[\s`'"(),:;?]+/).map((word) => word.replace(/^\.\/|\.$/g, ""));
  const parts = written.flatMap(partsOf);
  const roles = roleWords.filter(([, pattern]) => parts.some((part) => pattern.test(part))).map(([role]) => role);
  return {
    asked,
    chunks: all,
    text,
    words: [...words.values()],
    respelled,
    openness: behaviour.test(asked) && !asksToAdd(asked) ? Math.min(1, openWords / (words.size || 1)) : 0,
    files: spellings.filter((word) => /\.\w+$/.test(word)),
    roles: new Set(roles),
  };
}
