/**
 * Finds what a broad question is about. A question is broad when it asks about a feature in the product's words, and
 * names no code. Its answer lies in a dozen places, and most of its words are only there to make a sentence.
 *
 * Rarity misleads here. In "why does my invoice suddenly vanish?", `suddenly` may be in one comment, which makes it the
 * rarest word. So a word is also weighed by how often the code uses it in a name or a path, as it does with `invoice`.
 *
 * The code may also have another word for the same thing. So each word of the question becomes a topic, with all the
 * spellings that the repository's names use: "picture" may bring `image`, and "configuration" may bring `config`.
 */
import type { Snapshot } from "@x/indexer";
import type { SearchView, WordUsage } from "@x/search";
import { idf, isCompound, type QueryWord, queryTermsOf, termsOf, wordsOf } from "@x/search/internal";
import { isSentence, type Question } from "../question";
import { codeWordsFor, everydayWords, keywords, planningWords, setsTheScene } from "./vocabulary";

/** One way in which the code may write a topic. Its weight is its idf times its emphasis. */
export interface Spelling {
  word: string;
  term: string;
  weight: number;
  emphasis: number;
  /** The question itself has this word. */
  isAsked: boolean;
}

/** A word of the question, with the spellings that stand for it. */
export interface Topic {
  word: string;
  spellings: Spelling[];
}

export interface Subject {
  /** The question's words without its framing. Each weight is the word's idf times its emphasis. */
  words: QueryWord[];
  /** In the question's order. */
  topics: Topic[];
  /** For a flow, the topics of the event that starts it: "upload" in "from an upload until the email is sent". */
  start?: Topic[];
  /** What each word of the question, and each other spelling, counts for in a search, from 0 to 1. */
  emphasis: Map<string, number>;
}

const particles = new Set(["in", "out", "up", "on", "off", "back", "down"]);

const speaksOfCode = /`|\w\(|\b(?:class(?:es)?|methods?|attributes?|decorators?|subclass\w*|mixins?|modules?)\b/i;
/** Someone tells of their own use of the product, or wonders what could go wrong with it. */
const personal = /^[Ww]hy (?:might|could)\b|\b(?:I|[Mm]y|me|[Ww]e|our|someone|people)\b/;
/** In a question about a flow, this leads from the first event to the last. */
const outcome = /\b(?:until|till|up to|through to|all the way|(?<=\bfrom .*)to)\b/i;
/** A question with more words than this, and no person in it, describes one piece of code in detail. */
const longestImpersonal = 14;

/** What a word counts for if no name or path holds it. */
const leastEmphasis = 0.35;
/** What these kinds of word count for, beside a plain word of the question. */
const shares = { idiom: 0.4, scene: 0.4, synonym: 0.6, shortened: 0.7 };
/** A word is fully a term of the code when this share of its chunks name it. A few chunks are added, against chance. */
const naming = { share: 0.3, addedChunks: 4 };

async function isBroad({ graph }: Pick<Snapshot, "graph">, { asked, intent, words, files, roles }: Question) {
  if (intent === "lookup" || files.length > 0 || roles.size > 0 || !isSentence(asked)) return false;
  const isPersonal = intent === "flow" || intent === "addition" || personal.test(asked);
  if (!isPersonal && asked.split(/\s+/).length > longestImpersonal) return false;
  if (speaksOfCode.test(asked)) return false;
  // Only the graph can tell a product, such as GitHub, from an identifier. A constant may be named after a product.
  const compounds = words.map(({ word }) => word).filter(isCompound);
  const symbols = await Promise.all(compounds.map((word) => graph.find(word)));
  return symbols.flat().every(({ kind, name }) => /^[A-Z]/.test(name) && (kind === "field" || kind === "variable"));
}

/** How far the code treats a word as one of its own terms, from 0 to 1. */
export const salienceOf = ({ chunks, names, paths }: WordUsage): number =>
  Math.min(1, Math.sqrt((names + paths) / (naming.share * chunks + naming.addedChunks)));

/** A keyword is in most chunks, so its use as a word of the product is estimated from the names that hold it. */
const withoutSyntax = (usage: WordUsage): WordUsage =>
  keywords.has(usage.word) && usage.paths > 0
    ? { ...usage, chunks: Math.min(usage.chunks, (usage.names + usage.paths) / naming.share) }
    : usage;

const emphasisAt = (salience: number) => leastEmphasis + (1 - leastEmphasis) * salience;

/** The other words that code may have for a word of a sentence, each with what it counts for. */
function alternativesOf(word: string, sentence: readonly string[]): [string, number][] {
  const at = sentence.indexOf(word);
  const [before = "", after = ""] = [sentence[at - 1], sentence[at + 1]];
  const inPhrase = [...codeWordsFor(word, after), ...(everydayWords.has(before) ? codeWordsFor(before, word) : [])];
  const synonyms = inPhrase.length > 0 ? inPhrase : codeWordsFor(word);
  // "Signed in" may be `signin`, and "grayscale" may be `gray`.
  const joined = particles.has(after) ? [`${termsOf(word)[0]}${after}`] : [];
  const starts = [4, 5, 6]
    .filter((length) => length <= word.length - 4)
    .map((length) => word.slice(0, length))
    .filter((start) => !everydayWords.has(start));
  return [
    ...synonyms.map((each): [string, number] => [each, shares.synonym]),
    ...starts.map((each): [string, number] => [each, shares.shortened]),
    ...joined.map((each): [string, number] => [each, shares.idiom]),
  ];
}

async function weighWords(search: SearchView, { asked, words, intent, chunks: all }: Question) {
  const isFraming = ({ word, isName }: QueryWord) =>
    !isName &&
    (everydayWords.has(word.toLowerCase()) || (intent === "addition" && planningWords.has(word.toLowerCase())));
  const sentence = wordsOf(asked.toLowerCase());
  const own = words
    .filter((word) => !isFraming(word))
    .map((word) => ({ ...word, alternatives: alternativesOf(word.word.toLowerCase(), sentence) }));
  if (own.length === 0) return undefined;
  const looked = own.flatMap(({ word, alternatives }) => [word, ...alternatives.map(([other]) => other)]);
  const usages = new Map((await search.wordUsage(looked.join(" "))).map((usage) => [usage.word, withoutSyntax(usage)]));
  const taken = new Set(own.map(({ term }) => term));

  function ownSpelling({ word, term, weight, isName }: QueryWord): Spelling {
    const usage = usages.get(word);
    const next = sentence[sentence.indexOf(word.toLowerCase()) + 1];
    // A verb with "up" or "out" is an idiom, which means something else than the verb in a name does.
    const share = (next === "up" || next === "out" ? shares.idiom : 1) * (setsTheScene(word) ? shares.scene : 1);
    const emphasis = isName ? 1 : share * emphasisAt(usage ? salienceOf(usage) : 0);
    return {
      word,
      term,
      emphasis,
      weight: (usage && keywords.has(word) ? idf(usage.chunks, all) : weight) * emphasis,
      isAsked: true,
    };
  }

  function otherSpelling([word, share]: [string, number], rarest: number): Spelling[] {
    const [usage, term = word] = [usages.get(word), queryTermsOf(word).at(-1)];
    if (!usage || usage.names + usage.paths === 0 || taken.has(term) || share === 0) return [];
    taken.add(term);
    // A rare synonym of a common word says no more than the word does.
    const rarity = idf(usage.chunks, all);
    const emphasis = share * salienceOf(usage) * Math.min(1, rarest / rarity);
    return [{ word, term, emphasis, weight: rarity * emphasis, isAsked: false }];
  }

  const topics = own.map((word) => ({
    word: word.word,
    spellings: [ownSpelling(word), ...word.alternatives.flatMap((other) => otherSpelling(other, word.weight))],
  }));
  const [before = ""] = asked.split(outcome);
  const start = topics.filter(({ word }) => wordsOf(before).includes(word));
  return {
    start: intent === "flow" && start.length > 0 ? start : undefined,
    words: own.map(({ alternatives, ...word }, at) => ({ ...word, weight: topics[at]?.spellings[0]?.weight ?? 0 })),
    topics,
    emphasis: new Map([
      ...wordsOf(asked).map((word) => [word, 0] as const),
      ...topics.flatMap(({ spellings }) => spellings.map(({ word, emphasis }) => [word, emphasis] as const)),
    ]),
  };
}

/** The subject of a broad question. Undefined for any other question. */
export async function readSubject(
  snapshot: Pick<Snapshot, "search" | "graph">,
  question: Question,
): Promise<Subject | undefined> {
  return (await isBroad(snapshot, question)) ? weighWords(snapshot.search, question) : undefined;
}

/** The words of a question that is not broad, each as a topic with no other spelling. */
export const topicsOf = (words: readonly QueryWord[]): Topic[] =>
  words.map(({ word, term, weight }) => ({ word, spellings: [{ word, term, weight, emphasis: 1, isAsked: true }] }));

/** All the spellings of a subject, in the question's order. */
export const spellingsOf = ({ topics }: Pick<Subject, "topics">): Spelling[] =>
  topics.flatMap(({ spellings }) => spellings);
