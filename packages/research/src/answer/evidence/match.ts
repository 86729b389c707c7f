import type { StoredChunk } from "@x/search";
import { partsOf, termsOf, wordsOf } from "@x/search/internal";
import { codeLines } from "../report/prose";
import type { Question, QuestionWord } from "./question";
import { abbreviationOf } from "./vocabulary";

/** How a chunk's own text and names meet the question. */
export interface Match {
  /** BM25. */
  text: number;
  /** The weight of the question's words that it holds at all. */
  coverage: number;
  /** The weight of the question's neighbouring words that are neighbours here too. */
  phrase: number;
  /** How well the question describes one of the names that it defines. */
  name: number;
  /** The same for its own name, or that of the class or module around it. */
  scope: number;
  /** The weight of the identifiers of the question that it defines. */
  defines: number;
  doc: number;
  /** For a function, BM25 of its code without the comments, in proportion to how much code it has. */
  logic: number;
}

export interface Matcher {
  chunk(chunk: StoredChunk): Match;
  /** How well the question describes a name: the weight of the parts that it has, times their share of the name. */
  name(name: string): number;
}

const saturation = 1.2;
const usualWords = 120;
/** A function with a body says more than a one-line wrapper, up to this many lines of code. */
const fullBodyLines = 16;
/** `expr` for "expression" counts for this much of the word. */
const abbreviationWorth = 0.7;

function memoised<Value>(compute: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, Value>();
  return (key) => {
    const value = known.get(key) ?? compute(key);
    known.set(key, value);
    return value;
  };
}

const abbreviates = (short: string, long: string) =>
  short.length >= 3 && long.length >= short.length + 2 && long.startsWith(short);

export function createMatcher({ words }: Question): Matcher {
  const positions = new Map(words.map(({ term }, at) => [term, at]));
  const positionsIn = memoised((word) => termsOf(word).flatMap((term) => positions.get(term) ?? []));
  const weightAt = (at: number) => words[at]?.weight ?? 0;
  const lowered = (word: QuestionWord) => word.word.toLowerCase();

  const shortened = new Map(words.map((word) => [abbreviationOf(word.word), word]));
  const partWorth = memoised((part) => {
    const [at] = positionsIn(part);
    if (at !== undefined) return weightAt(at);
    const word =
      shortened.get(part) ?? words.find((each) => abbreviates(part, lowered(each)) || abbreviates(lowered(each), part));
    return abbreviationWorth * (word?.weight ?? 0);
  });
  const name = memoised((written) => {
    const worths = [...new Set(wordsOf(written).flatMap(partsOf))].map(partWorth);
    const share = worths.filter(Boolean).length / (worths.length || 1);
    return share * worths.reduce((sum, worth) => sum + worth, 0);
  });

  function scan(text: string) {
    const all = wordsOf(text);
    const counts = new Map<number, number>();
    const pairs = new Set<number>();
    let previous = Number.NaN;
    for (const word of all) {
      const found = positionsIn(word);
      for (const at of found) {
        counts.set(at, (counts.get(at) ?? 0) + 1);
        if (Math.abs(at - previous) === 1) pairs.add(Math.min(at, previous));
        previous = at;
      }
      if (found.length === 0 && word.length > 3) previous = Number.NaN;
    }
    const damping = saturation * (0.25 + (0.75 * all.length) / usualWords);
    const totals = { text: 0, coverage: 0, phrase: 0 };
    for (const [at, count] of counts) {
      totals.text += (weightAt(at) * count) / (count + damping);
      totals.coverage += weightAt(at);
    }
    for (const at of pairs) totals.phrase += weightAt(at) + weightAt(at + 1);
    return totals;
  }

  function logicOf(text: string): number {
    const code = codeLines(text);
    return Math.min(1, code.length / fullBodyLines) * scan(code.join("\n")).text;
  }

  const spelled = words.filter(({ isName }) => isName);
  return {
    name,
    chunk({ text, kind, symbol = "", scope = "", definitions, doc = "" }) {
      const defined = [symbol, ...definitions];
      const owned = new Set([...defined, scope].flatMap(wordsOf));
      const scanned = scan(text);
      return {
        ...scanned,
        logic: scanned.coverage > 0 && (kind === "function" || kind === "method") ? logicOf(text) : 0,
        name: defined.reduce((best, each) => Math.max(best, name(each)), 0),
        scope: Math.max(name(scope), name(symbol)),
        defines: spelled.reduce((sum, { word, weight }) => sum + (owned.has(word) ? weight : 0), 0),
        doc: scan(doc).text,
      };
    },
  };
}
