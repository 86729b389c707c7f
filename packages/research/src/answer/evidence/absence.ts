/**
 * Decides whether the repository has a question's subject at all. Search always returns something, so without this
 * "how are prices sent to Kafka?" would get a confident report about prices from a project that has no Kafka.
 *
 * Two amounts are compared, both in units of the idf of a word that occurs nowhere:
 * - the doubt, which grows with each word of the question that no file has, and most with a missing name;
 * - the support, which is how well the other words match the best chunks.
 *
 * "Kafka" is a name, so its doubt outweighs a match on "prices". In "how is tax levied on the subtotal?", the missing
 * "levied" is ordinary English and raises little doubt, so the question is answered.
 */
import type { Hit } from "@x/search";
import { contentWords, isCompound, partsOf, type QueryWord, queryTermsOf, termsIn } from "@x/search/internal";
import type { Subject } from "./broad/subject";
import type { Match } from "./match";
import type { Question } from "./question";

/** `doubtful`: no name is missing, so the user may just have other words for something that is there. */
export type Presence = "present" | "doubtful" | "absent";

/** The doubt that one missing word raises. A paraphrase is a word that the code could easily do without. */
const doubtByKind = { name: 2.5, word: 1.2, paraphrase: 0.3 };
/** The most doubtful word counts in full, and each other for this share. */
const furtherWordShare = 0.5;
/** A repository with fewer chunks than this lacks many everyday words, so a missing one raises less doubt. */
const fullVocabularyChunks = 500;
/** No support is enough once this share of the question's words is missing. */
const maxMissingShare = 0.75;
/** A phrase counts the weight of both its words, which coverage has counted already. */
const phraseShare = 0.5;
/** A broad question is answered when the repository has this many words of its subject, whatever else it lacks. */
const enoughSubjectWords = 4;
/** How many of a reworded query's hits may confirm it. */
const confirmingHits = 3;

/** Whether a word has the ending of ordinary English, as names of products seldom do. */
const hasEnglishSuffix = (word: string): boolean =>
  /^[a-z]{3,}(ed|ing|ly|ions?|ments?|it(y|ies)|ness|[ae]nces?|[ae]nt|i[sz]es?|ates?|ive|al|ous|[ai]ble|ful|ic|if(y|ies)|ures?|isms?)$/.test(
    word,
  );

const isUsedAsVerb = (word: string, text: string) =>
  new RegExp(`\\b${word} (out|up|down|off|the|an?|its|their)\\b`).test(text);

function kindOf({ word, isName, isPart }: QueryWord, { text, words }: Question): keyof typeof doubtByKind {
  const isMissing = (part: string) => words.some((each) => each.chunks === 0 && each.word.toLowerCase() === part);
  const isGuessedIdentifier = isCompound(word) && !partsOf(word).some(isMissing);
  if (isGuessedIdentifier) return "paraphrase";
  if (isName) return "name";
  return isPart || hasEnglishSuffix(word) || isUsedAsVerb(word, text) ? "paraphrase" : "word";
}

function doubtOf(missing: readonly QueryWord[], question: Question): number {
  const vocabulary = Math.min(1, Math.log(question.chunks + 1) / Math.log(fullVocabularyChunks));
  const doubts = missing.map((word) => {
    const kind = kindOf(word, question);
    // A small repository excuses a missing word more than a missing name.
    return doubtByKind[kind] * (kind === "name" ? vocabulary : vocabulary ** 2);
  });
  const [highest = 0, ...others] = doubts.sort((a, b) => b - a);
  return others.reduce((sum, doubt) => sum + furtherWordShare * doubt, highest);
}

/**
 * `bestMatch` gives the best matches of the first search. `implied` holds the lower-case words that are true of the
 * repository without being written in it, such as its name and its languages.
 */
export function presenceOf(
  question: Question,
  bestMatch: () => Match,
  implied: ReadonlySet<string>,
  subject?: Subject,
): Presence {
  // What is yet to be added is expected to be missing. A long description has words to spare, and its report opens
  // with a warning if the match is weak.
  const known = subject?.words.filter(({ chunks }) => chunks > 0).length ?? 0;
  if (known >= (question.intent === "addition" ? 1 : enoughSubjectWords)) return "present";
  const missing = question.words.filter(({ word, chunks }) => chunks === 0 && !implied.has(word.toLowerCase()));
  const missingIdf = missing[0]?.weight;
  if (missingIdf === undefined) return "present";
  const best = bestMatch();
  const support = (best.coverage + phraseShare * best.phrase + best.name) / missingIdf;
  const isMostlyMissing = missing.length >= maxMissingShare * question.words.length;
  if (!isMostlyMissing && support >= doubtOf(missing, question)) return "present";
  return missing.some(({ isName }) => isName) ? "absent" : "doubtful";
}

/** Whether a model's rewording settles a doubt: it has several words, and one of its first hits holds them all. */
export function isConfirmed(query: string, hits: readonly Hit[]): boolean {
  const terms = contentWords(query).flatMap(queryTermsOf);
  const termsByHit = hits.slice(0, confirmingHits).map(({ text }) => termsIn(text));
  return terms.length > 1 && termsByHit.some((held) => terms.every((term) => held.has(term)));
}
