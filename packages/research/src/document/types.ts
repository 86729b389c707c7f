/*
 * A document is sections of blocks, and a block is spans. Reports, briefs and explanations are built as this data,
 * and each renderer (Markdown, terminal, HTML) escapes it in its own way. Nothing here knows of an index.
 */
import type { SourceRange } from "@x/common";

export type { SourceRange };

/** Source text with its place, as a page shows it. */
export interface Listing extends SourceRange {
  language: string;
  text: string;
  /** A few lines on either side. */
  context: { before: string[]; after: string[] };
}

/** A resolved edge of the graph whose ends both lie in the evidence. */
export interface Link {
  kind: string;
  /** `line` is where the edge is written. */
  from: { name: string; path: string; line: number };
  to: { name: string; path: string; line: number };
}

/** A run of text. It is never markup: renderers escape it. */
export type Span = { type: "text" | "strong" | "code"; text: string } | ({ type: "citation" } & SourceRange);

/** Lines that code copied from the index, less their indentation. A very long line ends in an ellipsis. */
export interface Snippet extends SourceRange {
  type: "snippet";
  language: string;
  text: string;
}

/** A subheading, a paragraph or a list item. `spans` always reads well alone; the other fields only add structure. */
export interface TextBlock {
  type: "heading" | "paragraph" | "item";
  spans: Span[];
  /** An item's number, in a numbered list. */
  number?: number;
  /** How deep an item is nested. It is absent at the top level. */
  depth?: number;
  /** The cells of an item that is a table's row. Neighbouring rows make one table. */
  cells?: Span[][];
  /** Whether a row holds the names of the columns. */
  header?: boolean;
}

/** Text, or quoted source. */
export type Block = TextBlock | Snippet;

/** What a section is for. Later releases add kinds. */
export type SectionKind =
  | "overview"
  | "wording"
  | "explanation"
  | "components"
  | "flow"
  | "configuration"
  | "recommendation"
  | "trace"
  | "messages"
  | "history"
  | "related"
  | "links"
  | "files"
  | "tests"
  | "unknowns"
  | "removed"
  | "nothing_found";

/** A titled part of a report. */
export interface Section {
  /** Programs choose sections by this, since titles are for readers and may be reworded. */
  kind?: SectionKind;
  title: string;
  blocks: Block[];
}

/** All that a renderer needs. */
export interface Document {
  title: string;
  /** One line that says how it was made. It stands under the title, or after a model's answer. */
  byline: string;
  sections: readonly Section[];
}

/** Model calls and the tokens that they used. */
export interface ModelUsage {
  calls: number;
  inputTokens: number;
  outputTokens: number;
}

/** How far the claims that a report keeps were checked for meaning. Each claim is counted once. */
export interface Checks {
  /** The model that was asked to compare them with the code. */
  model: string;
  /** Found to be supported by their cited lines. */
  supported: number;
  /** Reworded to agree with the code. */
  corrected: number;
  /** With no citation, and so only checked for contradicting the lines that others cite. */
  uncited: number;
  /** With no verdict, since the model failed or passed them over. Code still checked their citations and names. */
  unchecked: number;
}

/** Something that the model wrote and the checks took out. Its text is unverified. */
export interface Removal {
  text: string;
  reason: string;
}
