/**
 * Finds what a broad question is about. A question is broad when it asks about a feature in the product's words, and
 * names no code. Its answer lies in a dozen places, and most of its words are only there to make a sentence.
 *
 * Rarity misleads here. In "why does my invoice suddenly vanish?", `suddenly` may be in one comment, which makes it the
 * rarest word. So a word is also weighed by how often the code uses it in a name or a path, as it does with `invoice`.
 */
import { isWithin } from "@x/common";
import { isTranslation, roleOfDocument } from "@x/files/roles";
import type { Snapshot } from "@x/indexer";
import type { SearchView, WordUsage } from "@x/search";
import { idf, isCompound, type QueryWord, termsOf, wordsOf } from "@x/search/internal";
import { isSentence, type Question } from "../question";

export interface Subject {
  /** The question's words without its framing. Each weight is the word's idf times its emphasis. */
  words: QueryWord[];
  /** What each word of the question counts for in a search, from 0 to 1. */
  emphasis: Map<string, number>;
  /** The files in scope, by their use. `searched` is all but the translations. */
  files: Record<"searched" | "code" | "translations" | "prose", string[]>;
}

/** Words that any description of any product may have: adverbs, particles, light verbs, and ways of asking. */
const everydayWords = new Set(
  `able actually after again ago all almost along already also although always another anymore anyone anything around
  away back because before cannot come comes could didn doesn don done down either else enough even eventually ever
  every everyone everything exist exists few finally get gets getting give given go goes going gone got he her him his
  instead isn just keep kept know later let lets like ll m made make makes many may maybe might more most much must need
  needs never next no nobody not nothing now off often once one only other others out own people perhaps quite rather
  re really same say saying says see seem seems several she since somebody somehow someone something sometimes soon
  still suddenly take takes themselves thing things though till too try trying unless until up use uses using usually
  ve very want wants wasn way well whenever without won yet`.split(/\s+/),
);
/** In a plan, these say that something is to be made, and not what. */
const planningWords = new Set("add adding build create implement new reuse support supported".split(" "));
const particles = new Set(["in", "out", "up", "on", "off", "back", "down"]);

const speaksOfCode = /`|\w\(|\b(?:class(?:es)?|methods?|attributes?|decorators?|subclass\w*|mixins?|modules?)\b/i;
/** Someone tells of their own use of the product, or wonders what could go wrong with it. */
const personal = /^[Ww]hy (?:might|could)\b|\b(?:I|[Mm]y|me|[Ww]e|our|someone|people)\b/;
/** A question with more words than this, and no person in it, describes one piece of code in detail. */
const longestImpersonal = 14;

/** What a word counts for if no name or path holds it. */
const leastEmphasis = 0.35;
const idiomShare = 0.4;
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

/** Each verb that has a particle, with the two as code spells them: "signed in" may be `signin`. */
function phrasalVerbs(asked: string): Map<string, string> {
  const words = wordsOf(asked.toLowerCase());
  return new Map(
    words.flatMap((word, at) => {
      const next = words[at + 1] ?? "";
      return particles.has(next) && !everydayWords.has(word) ? [[word, `${termsOf(word)[0]}${next}`] as const] : [];
    }),
  );
}

async function weighWords(search: SearchView, { asked, words, intent, chunks: all }: Question) {
  const isFraming = ({ word, isName }: QueryWord) =>
    !isName &&
    (everydayWords.has(word.toLowerCase()) || (intent === "addition" && planningWords.has(word.toLowerCase())));
  const own = words.filter((word) => !isFraming(word));
  if (own.length === 0) return undefined;
  const phrasal = phrasalVerbs(asked);
  const verbs = [...phrasal.values()];
  const usages = await search.wordUsage([...own.map(({ word }) => word), ...verbs].join(" "));
  const joined = usages
    .filter(({ word, names }) => names > 0 && verbs.includes(word))
    .map(({ word, chunks }): QueryWord => {
      const weight = idf(chunks, all);
      return { word, term: termsOf(word)[0] ?? word, chunks, weight, isName: false, isPart: true };
    });
  const emphasis = new Map(wordsOf(asked).map((word) => [word, 0]));
  const weighed = [...own, ...joined].map((word) => {
    const usage = usages.find((each) => each.word === word.word);
    const salience = word.isName ? 1 : usage ? salienceOf(usage) : 0;
    // A verb with "up" or "out" is an idiom, which means something else than the verb in a name does.
    const isIdiom = word.isPart ? verbs.includes(word.word) : /(?:up|out)$/.test(phrasal.get(word.word) ?? "");
    const factor = (leastEmphasis + (1 - leastEmphasis) * salience) * (isIdiom ? idiomShare : 1);
    emphasis.set(word.word, factor);
    return { ...word, weight: word.weight * factor };
  });
  return { words: weighed, emphasis };
}

interface SubjectOptions {
  snapshot: Pick<Snapshot, "search" | "graph" | "files">;
  question: Question;
  paths?: readonly string[];
}

/** The subject of a broad question. Undefined for any other question, and where no code is in scope. */
export async function readSubject({ snapshot, question, paths }: SubjectOptions): Promise<Subject | undefined> {
  if (!(await isBroad(snapshot, question))) return undefined;
  const files: Subject["files"] = { searched: [], code: [], translations: [], prose: [] };
  for (const file of (await snapshot.files()).filter(({ path }) => isWithin(path, paths))) {
    const role = isTranslation(file.path) ? "translation" : roleOfDocument(file);
    files[role === "translation" ? "translations" : "searched"].push(file.path);
    if (role === "source") files.code.push(file.path);
    if (role === "docs" || role === "test") files.prose.push(file.path);
  }
  const weighed = files.code.length > 0 ? await weighWords(snapshot.search, question) : undefined;
  return weighed && { ...weighed, files };
}
