import { formatRange, rangeOf } from "../document/spans";
import type { SourceRange } from "../document/types";
import type { Located, Pin, Pins } from "./pin";

/** A remembered citation, at the place where its text is now. */
export interface RememberedCitation extends SourceRange {
  state: Located["state"];
  symbol?: string;
}

/** `current`: all that it cites is unchanged, though it may have moved. `unchecked`: it cites nothing with a hash. */
export type MemoryState = "current" | "stale" | "unchecked";

/** Whether the code that some pins cite is still there, and where. */
export interface CitationStatus {
  state: MemoryState;
  citations: RememberedCitation[];
  /** Where a range that was pinned is now. Undefined if it has changed, or was never pinned. */
  follow(range: SourceRange): Pin | undefined;
}

export const isIntact = ({ state }: { state: string }): boolean => state === "current" || state === "moved";

export async function statusOf(pinned: readonly Pin[], pins: Pins): Promise<CitationStatus> {
  const located = new Map<string, Located>();
  for (const pin of pinned) located.set(formatRange(pin), await pins.locate(pin));
  const citations = [...located.values()].map(({ state, pin }) => ({ ...rangeOf(pin), state, symbol: pin.symbol }));
  const checked = citations.every(isIntact) ? "current" : "stale";
  return {
    state: citations.length === 0 ? "unchecked" : checked,
    citations,
    follow(range) {
      const found = located.get(formatRange(range));
      return found && isIntact(found) ? found.pin : undefined;
    },
  };
}
