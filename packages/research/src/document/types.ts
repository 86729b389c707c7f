import type { Link } from "../answer/evidence/types";

/** Lines of a file. The path is root-relative with `/`; lines are 1-based and inclusive. */
export interface SourceRange {
  path: string;
  startLine: number;
  endLine: number;
}

/** A range with what is needed to tell later whether its text has moved or changed. */
export interface Pin extends SourceRange {
  /** Of the cited text, less its common indentation and trailing spaces. */
  hash: string;
  /** A word of the text and how many lines down it is; and, if its file has the text several times, which copy. */
  anchor?: { word: string; offset: number; copy?: { nth: number; of: number } };
  /** The unit that the range lies in. */
  symbol?: string;
}

/** A range that a report cites, with its text in the generation that was read. */
export interface Citation extends Pin {
  language: string;
  text: string;
  /** A few lines on either side. */
  context: { before: string[]; after: string[] };
}

/** A run of text. It is never markup: renderers escape it. */
export type Span = { type: "text" | "strong" | "code"; text: string } | ({ type: "citation" } & SourceRange);

/** Lines that code copied from the index, less their indentation. A very long line ends in an ellipsis. */
export interface Snippet extends SourceRange {
  type: "snippet";
  language: string;
  text: string;
}

/** A subheading, a paragraph, a list item or quoted source. */
export type Block = { type: "heading" | "paragraph" | "item"; spans: Span[] } | Snippet;

/** A titled part of a report. */
export interface Section {
  title: string;
  blocks: Block[];
}

/** Model calls and the tokens that they used. */
export interface ModelUsage {
  calls: number;
  inputTokens: number;
  outputTokens: number;
}

/** Something that the model wrote and the checks took out. Its text is unverified. */
export interface Removal {
  text: string;
  reason: string;
}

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
  /** How many groups the evidence was synthesised in: 1 for a single pass, 0 with no model. */
  clusters: number;
  usage: ModelUsage;
  removed: Removal[];
  generation: number;
  commit?: string;
}
