// Loading a tokenizer takes half a second, which is much of the time of a brief. Ordinary text can do without one.
import { estimateTokens } from "@x/common";
import { loadTokenCounter } from "@x/providers";
import type { CountTokens } from "../model/budget";

/** On the briefs of a dozen repositories, this share of the estimate is close to a tokenizer's count. */
const estimateCorrection = 0.87;
/** Other scripts, and runs of letters or digits that are no words, take far more tokens than the estimate says. */
const irregular = /[^\n -~“”…]|[b-df-hj-np-tv-xz]{5}|[a-z]{18}|(?:[a-z]+\d+){2}/g;
/** The estimate serves while there is at most one of those in this many characters. */
const charactersPerIrregular = 250;

/** A counter that is good enough for any part of `sample`. */
export async function counterFor(sample: string): Promise<CountTokens> {
  const isOrdinary = (sample.match(irregular)?.length ?? 0) * charactersPerIrregular <= sample.length;
  return isOrdinary ? (text) => Math.ceil(estimateCorrection * estimateTokens(text)) : loadTokenCounter();
}
