/** Roughly what tokenizers keep together: a short word, a few digits, a run of spaces, a pair of punctuation marks. */
const piece = / ?[A-Z]?[a-z]{1,7}| ?[A-Z]{1,3}|\d{1,3}|\s{1,16}|[!-/:-@[-`{-~]{1,2}|./gs;

/** A count of tokens that errs high on code and prose in any script, for when the reader's tokenizer is not known. */
export const estimateTokens = (text: string): number => text.match(piece)?.length ?? 0;

/** The longest start of `text` within a budget of tokens, ending at a line's end unless that would waste half of it. */
export function cutToTokens(text: string, budget: number): string {
  let tokens = 0;
  for (const { index } of text.matchAll(piece)) {
    tokens += 1;
    if (tokens <= budget) continue;
    const lineEnd = text.lastIndexOf("\n", index - 1) + 1;
    return text.slice(0, lineEnd > index / 2 ? lineEnd : index).replace(/[\ud800-\udbff]$/, "");
  }
  return text;
}
