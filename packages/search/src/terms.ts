import { BoundedCache, memoize } from "@x/common";
import { stem } from "porter2";

/** Loose on purpose, since it runs over every file: `partsOf` sorts out what is not ASCII. */
const wordPattern = /[\w\u00aa-\uffff]+/g;
const longestTerm = 64;
const cachedWords = 100_000;

const unspacedScripts = "\\p{scx=Han}\\p{scx=Hira}\\p{scx=Kana}\\p{sc=Hang}\\p{sc=Thai}\\p{sc=Laoo}\\p{sc=Khmr}";
const asciiPart = /[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;
const isAscii = (word: string) => /^\w*$/.test(word);

/** Unicode classes take milliseconds to compile, which a search in ASCII need not pay. */
const unicode = memoize(() => ({
  unspaced: new RegExp(`((?:(?=[\\p{L}\\p{M}])[${unspacedScripts}])+)`, "u"),
  part: /\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{N}+|[\p{Lo}\p{Lm}\p{M}]+/gu,
}));

const asciiWordCodes = Uint8Array.from({ length: 0xaa }, (_, code) => Number(/\w/.test(String.fromCharCode(code))));

/** Whether `wordsOf` counts a UTF-16 unit as part of a word. */
export const isWordCode = (code: number): boolean => code >= 0xaa || asciiWordCodes[code] === 1;

export const wordsOf = (text: string): string[] => text.match(wordPattern) ?? [];

/** `parseHTTP_reply` has the parts `parse`, `http` and `reply`. Accents are dropped. */
export function partsOf(word: string): string[] {
  const parts = isAscii(word) ? word.match(asciiPart) : withoutAccents(word).match(unicode().part);
  return (parts ?? []).map((part) => part.toLowerCase());
}

const withoutAccents = (word: string) =>
  word
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC");

/** Separates the runs of scripts that are written without spaces, such as Japanese, from the rest of a word. */
export function scriptRuns(word: string): { text: string; unspaced: boolean }[] {
  if (isAscii(word)) return [{ text: word, unspaced: false }];
  const runs = word.normalize("NFKC").split(unicode().unspaced);
  return runs.map((text, at) => ({ text, unspaced: at % 2 === 1 })).filter(({ text }) => text !== "");
}

export function characterPairs(text: string): string[] {
  const characters = [...text];
  return characters.slice(1).map((character, at) => `${characters[at]}${character}`);
}

/** Words recur, so their analysis is cached. A very long one is usually data, and would only take up memory. */
function cachedByWord<Result>(compute: (word: string) => Result): (word: string) => Result {
  const cached = memoize(compute, new BoundedCache(cachedWords));
  return (word) => (word.length <= longestTerm ? cached(word) : compute(word));
}

export const termOf: (part: string) => string = cachedByWord(stem);

/** The term under which the definitions of a name are listed. */
export const definitionTerm = (name: string): string => `=${name}`;

/** As `definitionTerm`, whatever the case and underscores. */
export const looseDefinitionTerm = (name: string): string => `~${name.toLowerCase().replaceAll("_", "")}`;

/** What a word is indexed under: the stem of each part, and of the parts joined. */
export function analyse(word: string): string[] {
  const terms: string[] = [];
  for (const { text, unspaced } of scriptRuns(word)) {
    if (unspaced) {
      for (const term of [...text, ...characterPairs(text)]) terms.push(term);
      continue;
    }
    const parts = partsOf(text);
    const shortest = parts.length > 1 ? 2 : 1;
    for (const part of parts) if (part.length >= shortest && part.length <= longestTerm) terms.push(termOf(part));
    // Parts recur in many words, but their join does not, so its stem is not worth cachedByWord.
    const joined = parts.length > 1 ? parts.join("") : "";
    if (joined !== "" && joined.length <= longestTerm) terms.push(stem(joined));
  }
  return terms;
}

/** `analyse`, for callers that meet the same words again and again. */
export const termsOf: (word: string) => readonly string[] = cachedByWord(analyse);

/** The terms of all the words of a text. */
export function termsIn(text: string): Set<string> {
  const terms = new Set<string>();
  for (const word of wordsOf(text)) for (const term of termsOf(word)) terms.add(term);
  return terms;
}
