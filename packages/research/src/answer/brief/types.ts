import type { TaskOptions, Wording } from "@x/common";
import type { GraphSymbol } from "@x/graph";
import type { Snapshot } from "@x/indexer";
import type { StoredChunk } from "@x/search";
import type { Report } from "../../citations/report";
import type { Block } from "../../document/types";
import type { MemoryOptions } from "../../memory/folder";
import type { ServerAccess } from "../../navigation/language-servers/pool";

export interface BriefOptions extends TaskOptions {
  snapshot: Snapshot;
  report: Report;
  /** The id under which the full report is kept. */
  id: string;
  /** When the report was written, if it is an earlier one. */
  reused?: string;
  /** Only these files and folders. */
  paths?: readonly string[];
  memory: MemoryOptions;
  /** Without it, no language server is asked. */
  servers?: ServerAccess;
  wording: Wording;
}

/** What every section of a brief is written from. */
export interface BriefInput extends BriefOptions {
  /** The chunks behind the report's sources, best first. */
  chunks: StoredChunk[];
  /** What the best of them define. */
  symbols: GraphSymbol[];
}

/** When a brief is too long, entries go in the reverse of this order. */
export const priorities = ["essential", "useful", "extra"] as const;

/** Some blocks that are shown or left out together. */
export interface Entry {
  section: string;
  priority: (typeof priorities)[number];
  /** Within a priority, lower ranks are kept first. By default, the earlier ones are. */
  rank?: number;
  blocks: Block[];
}
