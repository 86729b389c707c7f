// Compares the question's words with those of the code that was found, to tell the reader how far to trust it.
import { termsIn } from "@x/search/internal";
import { fileStem } from "./broad/features";
import type { Subject, Topic } from "./broad/subject";
import { isVerb, setsTheScene } from "./broad/vocabulary";
import type { Question } from "./question";
import type { Excerpt, Wording } from "./types";

const judgedUnits = 6;
/** The match is weak when the best units together hold less than this share of the subject's weight. */
const leastCoverage = { usual: 0.6, addition: 0.45 };

const weightOf = (topics: readonly Topic[]) =>
  topics.reduce((sum, { spellings }) => sum + (spellings[0]?.weight ?? 0), 0);

/** `borrowed` are the words that exploration met near the subject. */
export function compareWording(
  { intent }: Question,
  { topics, words }: Subject,
  units: readonly Excerpt[],
  borrowed: readonly string[],
): Wording {
  const best = units.slice(0, judgedUnits);
  const held = termsIn(best.map(({ path, text }) => `${path} ${text}`).join("\n"));
  const names = best.map(({ path, symbol = "" }) => `${fileStem(path)} ${symbol}`).join(" ");
  const named = termsIn(names);
  // What is yet to be added is expected to be missing.
  const expected = words.filter(
    ({ word, isPart, chunks }) => !isPart && word.length > 1 && (intent !== "addition" || chunks > 0),
  );
  const judged = topics.filter(({ word }) => !setsTheScene(word) && expected.some((each) => each.word === word));
  const lacking = judged.filter(({ spellings }) => !spellings.some(({ term }) => held.has(term)));
  const isWeak =
    weightOf(lacking) > (1 - leastCoverage[intent === "addition" ? intent : "usual"]) * weightOf(judged) ||
    expected.some(({ isName, chunks }) => isName && chunks === 0);
  const readAs = judged.flatMap(({ word, spellings: [own, ...others] }) => {
    const other = others.find(({ word, term }) => named.has(term) && !isVerb(word));
    return other && !held.has(own?.term ?? "") ? [{ asked: word, written: other.word }] : [];
  });
  const asked = termsIn(words.map(({ word }) => word).join(" "));
  const isNew = (word: string) => word.length > 2 && ![...termsIn(word)].some((term) => asked.has(term));
  const ownWords = [...new Set(borrowed)].filter((word) => isNew(word) && !isVerb(word));
  return { unmatched: isWeak ? lacking.map(({ word }) => word) : [], readAs, ownWords };
}
