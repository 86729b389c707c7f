// How much a round may read. Whatever is read is sent again in each later call, so early tokens cost the most.
import type { Standing } from "./prompts";

export interface Allowance {
  /** The rounds of reading that the tokens are shared between. */
  plannedRounds: number;
  /** A model that reads little may go on to this many. */
  mostRounds: number;
  /** The input tokens of all calls together, with everything that is sent again. */
  totalTokens: number;
  /** The most tokens of material in one call. */
  promptTokens: number;
}

const usualRounds = 3;
/** A round that can bring less than this is not worth its call. */
const leastRound = 1200;
/** Listings are sent only once, and models seldom use all their room, so an early round may take more than its share. */
const earlyShare = 1.25;

/** The total grows with the square of the rounds, as the cost of sending everything again does: 61,000 for three. */
export function allowanceFor(depth: number | undefined, promptTokens: number): Allowance {
  const plannedRounds = depth ?? usualRounds;
  return {
    plannedRounds,
    mostRounds: depth ?? usualRounds + 1,
    totalTokens: 25_000 + 4000 * plannedRounds ** 2,
    promptTokens,
  };
}

interface Progress {
  roundsDone: number;
  /** The tokens of all calls so far, the one about to be made included. */
  spent: number;
  /** The tokens that the next call will hold even if nothing more is read. */
  carried: number;
  /** The part of those that is code. */
  code: number;
}

/** With `n` calls to come that each add `x` tokens, they cost `n * carried + x * n * (n + 1) / 2`. This solves for `x`. */
export function planRound(
  allowance: Allowance,
  { roundsDone, spent, carried, code }: Progress,
): Pick<Standing, "rounds" | "tokens"> {
  const left = allowance.totalTokens - spent;
  const room = allowance.promptTokens - code;
  const most = Math.min(allowance.mostRounds - roundsDone, Math.max(1, allowance.plannedRounds - roundsDone));
  for (let rounds = most; rounds > 0; rounds--) {
    const share = (left - rounds * carried) / ((rounds * (rounds + 1)) / 2);
    const tokens = Math.floor(Math.min(rounds > 1 ? earlyShare * share : share, room / Math.sqrt(rounds)));
    if (tokens >= Math.min(leastRound, allowance.promptTokens / 4)) return { rounds, tokens };
  }
  return { rounds: 0, tokens: 0 };
}
