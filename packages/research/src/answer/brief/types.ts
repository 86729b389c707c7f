import type { GraphSymbol } from "@x/graph";
import type { Snapshot } from "@x/indexer";
import type { StoredChunk } from "@x/search";
import type { Report } from "../../citations/report";
import type { OperationContext } from "../../commands/context";
import type { Block } from "../../document/types";

/** What every phase of a brief works from. */
export interface Subject {
  context: OperationContext;
  snapshot: Snapshot;
  report: Report;
  /** Only these files and folders. */
  paths?: readonly string[];
  /** The chunks behind the report's sources, best first. */
  chunks: StoredChunk[];
  /** What the best of them define. */
  symbols: GraphSymbol[];
}

/** When a brief is too long, entries go in the reverse of this order. */
export const needs = ["essential", "useful", "extra"] as const;

/** Some blocks that are shown or left out together. */
export interface Entry {
  section: string;
  need: (typeof needs)[number];
  blocks: Block[];
}
