/** A range of a file that exploration found and selection kept. */
export interface Excerpt {
  path: string;
  startLine: number;
  endLine: number;
  language: string;
  /** Exactly those lines, from the generation that was read. */
  text: string;
  symbol?: string;
  scope?: string;
  kind: string;
  signature?: string;
  doc?: string;
  score: number;
}

/** A resolved edge of the graph whose ends both lie in the evidence. */
export interface Link {
  kind: string;
  /** `line` is where the edge is written. */
  from: { name: string; path: string; line: number };
  to: { name: string; path: string; line: number };
}

/** All that code computed about a question. A model explains this and nothing else. */
export interface Evidence {
  question: string;
  /** Best first, within the synthesis budget. Empty when nothing relevant was found. */
  excerpts: Excerpt[];
  links: Link[];
  /** What could not be determined, each as a sentence. */
  unknowns: string[];
  files: { matched: number; read: number };
}
