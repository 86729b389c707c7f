import { memoize } from "@x/common";

/** tiktoken takes quadratic time on a long run of one character, so text is counted in pieces. */
const SLICE_LENGTH = 1024;

/** Loads tiktoken's `o200k_base` once. The counter treats special tokens such as `<|endoftext|>` as plain text. */
export const loadTokenCounter: () => Promise<(text: string) => number> = memoize(async () => {
  const encoding = (await import("tiktoken")).get_encoding("o200k_base");
  return (text: string) => {
    let tokens = 0;
    for (let start = 0; start < text.length; ) {
      const end = sliceEnd(text, start);
      tokens += encoding.encode_ordinary(text.slice(start, end)).length;
      start = end;
    }
    return tokens;
  };
});

/** Cuts before a space where it can, since a token nearly always starts there too. */
function sliceEnd(text: string, start: number): number {
  const limit = start + SLICE_LENGTH;
  if (limit >= text.length) return text.length;
  for (let end = limit; end > start + SLICE_LENGTH / 2; end--) {
    if (text[end] === " " && text[end - 1] !== " ") return end;
  }
  const splitsSurrogatePair = (text.codePointAt(limit - 1) ?? 0) > 0xffff;
  return splitsSurrogatePair ? limit - 1 : limit;
}
