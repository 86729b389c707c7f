import type { ErrorCode } from "@x/common";
import type { Checks, Link, ModelUsage, Removal, Section, SourceRange } from "../document/types";
import type { Citation } from "./pin";

/** The answer to a question, as data and as Markdown. */
export interface Report {
  question: string;
  /** It ends with an HTML comment that holds the citations' hashes, for `cairn verify`. */
  markdown: string;
  /** The evidence given to synthesis, best first. */
  sources: SourceRange[];
  /** What could not be determined, each as a sentence. */
  unknowns: string[];
  files: { matched: number; read: number };
  /** One line on who wrote the report, from how many files, and at what cost. */
  byline: string;
  sections: Section[];
  /** Every range that the sections cite, in order of first use. */
  citations: Citation[];
  /** The resolved edges that the report shows. */
  links: Link[];
  /** The model that wrote the prose. Absent from an evidence report. */
  model?: string;
  /** Why the model's report is missing, when one was asked for. */
  modelError?: string;
  /** The same cause as a code, such as `provider_rate_limited` or `timed_out`. */
  modelErrorCode?: ErrorCode;
  /** How many groups the evidence was synthesised in: 1 for a single pass, 0 with no model. */
  clusters: number;
  usage: ModelUsage;
  removed: Removal[];
  /** How far the meaning of the model's claims was checked. Absent from an evidence report. */
  checks?: Checks;
  /** With a model's report, how the run went: limits that it reached and calls that failed, each as a sentence. */
  diagnostics?: string[];
  generation: number;
  commit?: string;
}
