import type { Hit } from "@x/search";
import { contentWords, partsOf, queryTermsOf, termsOf, wordsOf } from "@x/search/internal";
import type { Match } from "./match";
import { isCompound, type Question, type QuestionWord } from "./question";
import { isProse } from "./vocabulary";

/** `doubtful`: the missing words may only be the asker's own for something that is there. */
export type Presence = "present" | "doubtful" | "absent";

/** How much a missing word says that its subject is missing, in units of a word that occurs nowhere. */
const surprise = { name: 2.5, word: 1.2, prose: 0.3 };
/** A repository with fewer chunks lacks many everyday words, so a missing one says less. */
const fluentChunks = 500;

const isVerb = (word: string, text: string) =>
  new RegExp(`\\b${word} (out|up|down|off|the|an?|its|their)\\b`).test(text);

function surpriseOf({ word, isName, isPart }: QuestionWord, { text, words, chunks }: Question): number {
  const fluency = Math.min(1, Math.log(chunks + 1) / Math.log(fluentChunks));
  const isMissing = (part: string) => words.some((each) => each.chunks === 0 && each.word.toLowerCase() === part);
  // A guess at an identifier, made of words that are all there, still points somewhere.
  const isGuess = isCompound(word) && !partsOf(word).some(isMissing);
  if (isName && !isGuess) return surprise.name * fluency;
  return (isGuess || isPart || isProse(word) || isVerb(word, text) ? surprise.prose : surprise.word) * fluency ** 2;
}

/**
 * Weighs the words that occur nowhere against how well the others point to one place. `best` holds the best matches
 * of the first search, and `given` the words that need not be written anywhere, such as the project's language.
 */
export function presenceOf(question: Question, best: Match, given: ReadonlySet<string>): Presence {
  const missing = question.words.filter(({ word, chunks }) => chunks === 0 && !given.has(word.toLowerCase()));
  const [first] = missing;
  if (!first) return "present";
  const [most = 0, ...rest] = missing.map((word) => surpriseOf(word, question)).sort((a, b) => b - a);
  const doubt = rest.reduce((sum, each) => sum + each / 2, most);
  const support = (best.coverage + best.phrase / 2 + best.name) / first.weight;
  const isMostlyMissing = missing.length >= 0.75 * question.words.length;
  if (support >= doubt && !isMostlyMissing) return "present";
  return missing.some(({ isName }) => isName) ? "absent" : "doubtful";
}

/** The index's terms for all the words of a text. */
export const termsIn = (text: string): Set<string> =>
  new Set([...new Set(wordsOf(text))].flatMap((word) => termsOf(word)));

/** Whether a model's rewording found its mark: it has several words, and one of its first hits holds them all. */
export function isBorneOut(query: string, hits: readonly Hit[]): boolean {
  const terms = contentWords(query).flatMap(queryTermsOf);
  const held = hits.slice(0, 3).map(({ text }) => termsIn(text));
  return terms.length > 1 && held.some((each) => terms.every((term) => each.has(term)));
}
