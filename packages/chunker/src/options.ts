import { CairnError, checkArgument, estimateTokens, messageOf } from "@x/common";
import type { ChunkInput, ChunkOptions } from "./types";

export type Limits = Required<Omit<ChunkOptions, "grammars" | "extensions">>;

/** Fills in the defaults, and refuses sizes that make no sense. */
export function limitsOf(options: ChunkOptions): Limits {
  const size = (name: keyof Limits, fallback: number, least = 1): number => {
    const value = options[name] ?? fallback;
    if (Number.isInteger(value) && value >= least) return value;
    const message = `The chunk option ${name} is ${value}. Use a whole number of at least ${least}.`;
    throw new CairnError("invalid_input", message, { value });
  };
  const pieceLines = size("pieceLines", 40);
  return {
    maxUnitLines: size("maxUnitLines", 100),
    pieceLines,
    overlapLines: Math.min(size("overlapLines", 5, 0), pieceLines >> 1),
    mergeLines: size("mergeLines", 2, 0),
    // One character can take two UTF-16 units.
    maxChars: size("maxChars", 12_000, 2),
    maxDepth: size("maxDepth", 1000),
    maxParseStepsPerChar: size("maxParseStepsPerChar", 20),
  };
}

export type TokenOptions = Pick<ChunkInput, "maxTokens" | "countTokens">;

/** A test of whether a text is within `maxTokens`, or `undefined` if there is no such limit. */
export function tokenLimitOf(options: TokenOptions): ((text: string) => boolean) | undefined {
  const { maxTokens, countTokens = estimateTokens } = options;
  if (maxTokens === undefined || maxTokens === null) return undefined;
  checkArgument(Number.isInteger(maxTokens) && maxTokens >= 1, "maxTokens", "a whole number of at least 1", maxTokens);
  checkArgument(typeof countTokens === "function", "countTokens", "a function", countTokens);
  return (text) => {
    let count: number;
    try {
      count = countTokens(text);
    } catch (cause) {
      const message = `countTokens failed (${messageOf(cause)}). It must be able to count any text.`;
      throw new CairnError("invalid_input", message, { cause });
    }
    checkArgument(typeof count === "number" && count >= 0, "The result of countTokens", "a number", count);
    return count <= maxTokens;
  };
}
