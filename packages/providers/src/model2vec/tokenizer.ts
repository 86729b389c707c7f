// Chooses a static model's tokenizer: our fast WordPiece where it applies, and the library's for any other kind.
import { readFileSync } from "node:fs";
import { memoize } from "@x/common";
import { readCacheFile, writeCacheFile } from "../hub/cache";
import { fileStamp } from "../hub/fingerprint";
import { numberAt, textAt } from "../json";
import { readVocabulary } from "./vocabulary";
import { createWordPiece, isBertWordPiece, UNKNOWN } from "./wordpiece";

interface Tokenizer {
  /** Token ids, with no special tokens added. */
  encode(text: string): number[];
  pieces(): string[];
}

/** As Model2Vec does: cuts the text to about `maxTokens` tokens, keeps exactly that many, then drops unknown ones. */
export async function loadTokenizer(path: string, maxTokens: number): Promise<(text: string) => number[]> {
  const file = readFileSync(path);
  const { encode, pieces } = fastTokenizer(file, `vocabularies-1/${fileStamp(path)}`) ?? (await libraryTokenizer(file));
  const maxCharacters = memoize(() => maxTokens * medianLength(pieces()));
  const cut = (text: string) => {
    if (text.length <= maxTokens) return text;
    return text.length <= maxCharacters() ? text : firstCharacters(text, maxCharacters());
  };
  return (text) => {
    const ids = encode(cut(text));
    if (ids.length > maxTokens) ids.length = maxTokens;
    return ids.includes(UNKNOWN) ? ids.filter((id) => id !== UNKNOWN) : ids;
  };
}

function fastTokenizer(file: Buffer, cacheName: string): Tokenizer | undefined {
  const saved = readCacheFile(cacheName);
  const vocabulary = readVocabulary(file, saved);
  const spec: unknown = vocabulary && JSON.parse(vocabulary.rest);
  if (!vocabulary || !isBertWordPiece(spec)) return undefined;
  if (saved?.length !== vocabulary.table.byteLength) writeCacheFile(cacheName, vocabulary.table);
  return { encode: createWordPiece(spec, vocabulary), pieces: vocabulary.pieces };
}

async function libraryTokenizer(file: Buffer): Promise<Tokenizer> {
  const spec = JSON.parse(file.toString());
  const tokenizer = new (await import("@huggingface/tokenizers")).Tokenizer(spec, {});
  const unknown = numberAt(spec, "model", "unk_id") ?? tokenizer.token_to_id(textAt(spec, "model", "unk_token") ?? "");
  return {
    encode: (text) =>
      tokenizer
        .encode(text, { add_special_tokens: false })
        .ids.map((id) => (id === unknown ? UNKNOWN : (id ?? UNKNOWN))),
    pieces: () => [...tokenizer.get_vocab().keys()],
  };
}

function medianLength(pieces: readonly string[]): number {
  const lengths = Uint32Array.from(pieces, (piece) => [...piece].length).sort();
  const middle = (lengths.length - 1) / 2;
  return Math.floor(((lengths[Math.floor(middle)] ?? 1) + (lengths[Math.ceil(middle)] ?? 1)) / 2);
}

/** Counts code points, as Python does. */
function firstCharacters(text: string, count: number): string {
  let end = 0;
  for (let taken = 0; taken < count && end < text.length; taken++) end += (text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1;
  return text.slice(0, end);
}
