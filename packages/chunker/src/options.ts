import { CairnError } from "@x/common";
import type { ChunkOptions } from "./types";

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
