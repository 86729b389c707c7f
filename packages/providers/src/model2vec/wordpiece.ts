// BERT's WordPiece tokenizer, which the default model uses. It lowers the text, splits it into words and punctuation,
// and spells each word with the longest pieces in the vocabulary: `readFiles(` may become `read`, `##files` and `(`.
//
// @huggingface/tokenizers serves every other kind of model, but each query pays for loading the tokenizer. With a
// vocabulary of 30,000 pieces, loading and one query take 11 ms of CPU here and 136 ms there (bench/tokenizer.mjs).
import { BoundedCache, memoize } from "@x/common";
import { at, listAt, numberAt, textAt } from "../json";
import type { Vocabulary } from "./vocabulary";

/** Stands for a word that the vocabulary cannot spell. */
export const UNKNOWN = -1;

const MAX_CACHED_WORDS = 200_000;
const NOT_PLAIN_ASCII = /[^\t\n\r -~]/;

const IDEOGRAPH =
  /[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\u{20000}-\u{2a6df}\u{2a700}-\u{2b81f}\u{2b920}-\u{2ceaf}\u{2f800}-\u{2fa1f}]/gu;

/** A literal would have its Unicode classes looked up as the module loads, and an ASCII query needs none of them. */
function compileUnicodePatterns() {
  const pattern = (source: string, flags = "gu") => new RegExp(source, flags);
  return {
    control: pattern(String.raw`(?![\t\n\r])[\p{Cc}\p{Cf}\p{Co}\p{Cs}\ufffd]`),
    accent: pattern(String.raw`\p{Mn}`),
    punctuation: pattern(String.raw`(?![!-~])\p{P}`),
    word: pattern(String.raw`[\p{L}\p{N}_]`, "u"),
  };
}

const unicode = memoize(compileUnicodePatterns);

/** Whether a tokenizer file describes the lower-casing BERT WordPiece that `createWordPiece` implements. */
export function isBertWordPiece(spec: unknown): boolean {
  const normalizer = at(spec, "normalizer");
  return (
    textAt(spec, "model", "type") === "WordPiece" &&
    textAt(spec, "pre_tokenizer", "type") === "BertPreTokenizer" &&
    textAt(normalizer, "type") === "BertNormalizer" &&
    ["clean_text", "handle_chinese_chars", "lowercase"].every((flag) => at(normalizer, flag) === true) &&
    at(normalizer, "strip_accents") !== false &&
    listAt(spec, "added_tokens").every((token) => /^\[\w+\]$/.test(textAt(token, "content") ?? ""))
  );
}

/** Appends the ids of a text's tokens to a list. */
type Stage = (text: string, ids: number[]) => void;

/** Returns a function from text to token ids. */
export function createWordPiece(spec: unknown, vocabulary: Vocabulary): (text: string) => number[] {
  const normalised = findAddedTokens(spec, true, createWordTokenizer(spec, vocabulary));
  const raw = findAddedTokens(spec, false, (text, ids) => normalised(normalise(text), ids));
  return (text) => {
    const ids: number[] = [];
    raw(text, ids);
    return ids;
  };
}

/** Picks out tokens such as `[PAD]`, and passes on the text between them. Each is found before or after normalising. */
function findAddedTokens(spec: unknown, normalised: boolean, next: Stage): Stage {
  const tokens = new Map<string, { id: number; standsAlone: boolean }>();
  for (const token of listAt(spec, "added_tokens")) {
    if (Boolean(at(token, "normalized")) !== normalised) continue;
    const content = textAt(token, "content") ?? "";
    const id = content === textAt(spec, "model", "unk_token") ? UNKNOWN : Number(at(token, "id"));
    tokens.set(normalised ? content.toLowerCase() : content, { id, standsAlone: at(token, "single_word") === true });
  }
  if (tokens.size === 0) return next;
  return (text, ids) => {
    let start = 0;
    for (const { 0: marker, index } of text.matchAll(/\[\w+\]/g)) {
      const token = tokens.get(marker);
      const end = index + marker.length;
      if (!token || (token.standsAlone && unicode().word.test(text.charAt(index - 1) + text.charAt(end)))) continue;
      next(text.slice(start, index), ids);
      ids.push(token.id);
      start = end;
    }
    next(text.slice(start), ids);
  };
}

/** BERT's normaliser. It also puts spaces around ideographs and punctuation, so that only ASCII divides words. */
function normalise(text: string): string {
  if (!NOT_PLAIN_ASCII.test(text)) return text.toLowerCase();
  const { control, accent, punctuation } = unicode();
  return text
    .replace(control, "")
    .replace(/\s/g, " ")
    .replace(IDEOGRAPH, " $& ")
    .normalize("NFD")
    .replace(accent, "")
    .replaceAll("Σ", "σ") // BERT lowers each letter alone, so it never makes a final sigma.
    .toLowerCase()
    .replace(punctuation, " $& ");
}

const isWordCharacter = (code: number): boolean =>
  (code >= 0x61 && code <= 0x7a) || (code >= 0x30 && code <= 0x39) || code >= 0x80;

function createWordTokenizer(spec: unknown, vocabulary: Vocabulary): Stage {
  const prefix = textAt(spec, "model", "continuing_subword_prefix") ?? "##";
  const longestWord = numberAt(spec, "model", "max_input_chars_per_word") ?? 100;
  const symbols = new Array<number | undefined>(0x80);
  const cache = new BoundedCache<string, readonly number[]>(MAX_CACHED_WORDS);

  const piecesOf = (word: string): readonly number[] => {
    let pieces = cache.get(word);
    if (pieces) return pieces;
    if (word.length > longestWord && [...word].length > longestWord) return [UNKNOWN];
    pieces = splitWord(word, prefix, vocabulary);
    // A slice would keep its whole text alive, so the key is a copy.
    cache.set(Buffer.from(word).toString(), pieces);
    return pieces;
  };

  return (text, ids) => {
    for (let start = 0; start < text.length; ) {
      const code = text.charCodeAt(start);
      let end = start + 1;
      if (isWordCharacter(code)) {
        while (end < text.length && isWordCharacter(text.charCodeAt(end))) end++;
        for (const id of piecesOf(text.slice(start, end))) ids.push(id);
      } else if (code > 0x20) {
        symbols[code] ??= vocabulary.idOf(text.charAt(start)) ?? UNKNOWN;
        ids.push(symbols[code]);
      }
      start = end;
    }
  };
}

/** Takes the longest known piece again and again. A word with any unknown part is unknown as a whole. */
function splitWord(word: string, prefix: string, vocabulary: Vocabulary): number[] {
  const ids: number[] = [];
  for (let start = 0, end = word.length; start < word.length; ) {
    if (end === start) return [UNKNOWN];
    const id = vocabulary.idOf((start > 0 ? prefix : "") + word.slice(start, end));
    if (id === undefined) end--;
    else {
      ids.push(id);
      [start, end] = [end, word.length];
    }
  }
  return ids;
}
