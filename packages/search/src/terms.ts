import { stem } from "porter2";

/** Loose on purpose, since it runs over every file: `partsOf` sorts out what is not ASCII. */
const wordPattern = /[\w\u00aa-\uffff]+/g;
const longestTerm = 64;
const rememberedWords = 100_000;

const unspacedScripts = "\\p{scx=Han}\\p{scx=Hira}\\p{scx=Kana}\\p{sc=Hang}\\p{sc=Thai}\\p{sc=Laoo}\\p{sc=Khmr}";
const asciiPart = /[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;
const isAscii = (word: string) => /^\w*$/.test(word);

/** Unicode classes take milliseconds to compile, which a search in ASCII need not pay. */
let unicodePatterns: { unspaced: RegExp; part: RegExp } | undefined;
function unicode() {
  unicodePatterns ??= {
    unspaced: new RegExp(`((?:(?=[\\p{L}\\p{M}])[${unspacedScripts}])+)`, "u"),
    part: /\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{N}+|[\p{Lo}\p{Lm}\p{M}]+/gu,
  };
  return unicodePatterns;
}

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

export const termOf = (part: string): string => stem(part);

/** The term under which the definitions of a name are listed. */
export const definitionTerm = (name: string): string => `=${name}`;

/** As `definitionTerm`, whatever the case and underscores. */
export const looseDefinitionTerm = (name: string): string => `~${name.toLowerCase().replaceAll("_", "")}`;

function analyse(word: string): string[] {
  return scriptRuns(word).flatMap(({ text, unspaced }) => {
    if (unspaced) return [...text, ...characterPairs(text)];
    const parts = partsOf(text);
    const forms = parts.length > 1 ? [...parts.filter((part) => part.length > 1), parts.join("")] : parts;
    return forms.filter((form) => form.length <= longestTerm).map(termOf);
  });
}

const analysed = new Map<string, readonly string[]>();

/** What a word is indexed under: the stem of each part, and of the parts joined. */
export function termsOf(word: string): readonly string[] {
  const known = analysed.get(word);
  if (known) return known;
  const terms = analyse(word);
  if (analysed.size >= rememberedWords) analysed.clear();
  if (word.length <= longestTerm) analysed.set(word, terms);
  return terms;
}
