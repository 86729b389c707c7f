// Measures how much of a subject a text holds. A topic counts once, by the best of its spellings that is there.
import { memoize } from "@x/common";
import { partsOf, termsOf, wordsOf } from "@x/search/internal";
import { type Subject, spellingsOf } from "./subject";
import { isVerb, keywords } from "./vocabulary";

/** How often a text has each spelling of the subject, and how many words it has. */
export interface Counts {
  spellings: Float32Array;
  words: number;
  /** The weight of the pairs of topics that are close together both in the question and in the text. */
  pairs: number;
}

export interface Matcher {
  /** In code, a bare `export` or `import` is syntax and does not count. */
  count(words: readonly string[], isCode?: boolean): Counts;
  /** The share of the subject's weight that is there at all, from 0 to 1. */
  coverage(counts: Counts): number;
  /** As `coverage`, but a topic must recur to count in full, and more often in a text that is longer than `usualWords`. */
  density(counts: Counts, usualWords: number): number;
  /** The coverage of a short text, and the share of its parts that belong to the subject. */
  name(name: string): { coverage: number; precision: number };
}

/** BM25's usual constants, for saturation and for length. */
const [k1, b] = [1.2, 0.75];
/** Two topics are close in a text if at most this many other words lie between them. */
const widestGap = 1;

export function createMatcher(subject: Pick<Subject, "topics">): Matcher {
  const spellings = spellingsOf(subject);
  const topicOf = subject.topics.flatMap((topic, at) => topic.spellings.map(() => at));
  const places = new Map(spellings.map(({ term }, at) => [term, at]));
  // Stemming is slow, and most words have the start of no spelling in them. A stem may end in a changed letter.
  const starts = spellings.map(({ term }) => term.slice(0, Math.max(1, Math.min(4, term.length - 2))));
  const mayMatch = new RegExp(["\\W", ...starts.filter((start) => /^\w+$/.test(start))].join("|"), "i");
  const spellingsIn = memoize((word: string) =>
    mayMatch.test(word) ? termsOf(word).flatMap((term) => places.get(term) ?? []) : [],
  );
  const weights = spellings.map(({ weight }) => weight);

  function sumOfTopics(worth: (at: number) => number): number {
    let [sum, best] = [0, 0];
    for (let at = 0; at < weights.length; at++) {
      best = Math.max(best, (weights[at] ?? 0) * worth(at));
      if (topicOf[at + 1] === topicOf[at]) continue;
      sum += best;
      best = 0;
    }
    return sum;
  }
  const whole = sumOfTopics(() => 1) || 1;

  function count(words: readonly string[], isCode = false): Counts {
    const found = new Float32Array(weights.length);
    const pairs = new Map<number, number>();
    let [previous, previousAt] = [0, Number.NEGATIVE_INFINITY];
    for (let at = 0; at < words.length; at++) {
      const word = words[at] ?? "";
      for (const spelling of spellingsIn(word)) {
        if (isCode && keywords.has(word)) break;
        found[spelling] = (found[spelling] ?? 0) + 1;
        const [topic = 0, other = 0] = [topicOf[spelling], topicOf[previous]];
        if (topic !== other && at - previousAt <= widestGap + 1) {
          const key = Math.min(topic, other) * weights.length + Math.max(topic, other);
          pairs.set(key, Math.min(weights[spelling] ?? 0, weights[previous] ?? 0) / Math.abs(topic - other));
        }
        [previous, previousAt] = [spelling, at];
      }
    }
    return { spellings: found, words: words.length, pairs: [...pairs.values()].reduce((x, y) => x + y, 0) / whole };
  }

  const coverage = (counts: Counts) => sumOfTopics((at) => Math.sign(counts.spellings[at] ?? 0)) / whole;

  return {
    count,
    coverage,
    density({ spellings: found, words }, usualWords) {
      const half = k1 * (1 - b + (b * words) / usualWords);
      return sumOfTopics((at) => (found[at] ?? 0) / ((found[at] ?? 0) + half)) / whole;
    },
    name: memoize((name: string) => {
      const words = wordsOf(name);
      const parts = words.flatMap(partsOf);
      const matched = parts.filter((part) => spellingsIn(part).length > 0);
      // `createUser` says nothing of "posting a message", though `create` may stand for "post".
      const isMereVerb = (part: string) => isVerb(part) && spellingsIn(part).every((at) => !spellings[at]?.isAsked);
      if (matched.length < parts.length && matched.every(isMereVerb)) return { coverage: 0, precision: 0 };
      return { coverage: coverage(count(words)), precision: matched.length / (parts.length || 1) };
    }),
  };
}
