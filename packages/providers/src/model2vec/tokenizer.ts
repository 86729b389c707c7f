import { readFileSync } from "node:fs";
import { numberAt, textAt } from "../json";
import { scanVocabulary } from "./vocabulary";
import { createWordPiece, isBertWordPiece } from "./wordpiece";

interface Tokenizer {
  /** Token ids, with no special tokens added and unknown ones left out. */
  encode(text: string): number[];
  pieces(): string[];
}

/** Tokenizes as Model2Vec does: the text is first cut to about `maxTokens` tokens, and the tokens to exactly that. */
export async function loadTokenizer(path: string, maxTokens: number): Promise<(text: string) => number[]> {
  const file = readFileSync(path);
  const { encode, pieces } = ownTokenizer(file) ?? (await generalTokenizer(file));
  let maxCharacters: number | undefined;
  const cut = (text: string) => {
    if (text.length <= maxTokens) return text;
    maxCharacters ??= maxTokens * medianLength(pieces());
    return text.length <= maxCharacters ? text : firstCharacters(text, maxCharacters);
  };
  return (text) => {
    const ids = encode(cut(text));
    return ids.length > maxTokens ? ids.slice(0, maxTokens) : ids;
  };
}

function ownTokenizer(file: Buffer): Tokenizer | undefined {
  const vocabulary = scanVocabulary(file);
  const spec: unknown = vocabulary && JSON.parse(vocabulary.rest);
  if (!vocabulary || !isBertWordPiece(spec)) return undefined;
  return { encode: createWordPiece(spec, vocabulary), pieces: vocabulary.pieces };
}

async function generalTokenizer(file: Buffer): Promise<Tokenizer> {
  const spec = JSON.parse(file.toString());
  const tokenizer = new (await import("@huggingface/tokenizers")).Tokenizer(spec, {});
  const unknown = numberAt(spec, "model", "unk_id") ?? tokenizer.token_to_id(textAt(spec, "model", "unk_token") ?? "");
  return {
    encode: (text) =>
      tokenizer.encode(text, { add_special_tokens: false }).ids.filter((id) => id !== unknown && id !== undefined),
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
