import type { DocumentRole } from "@x/files/roles";
import type { EntryPoint, GraphSymbol, Hop } from "@x/graph";
import type { QueryTerm } from "@x/search/internal";
import type { Intent } from "./question";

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

/** A resolved call from one unit of a guide to another. `line` is where it is written. */
export interface Step {
  from: Excerpt;
  to: Excerpt;
  /** The name of what is called, which may be only a member of `to`. */
  callee: string;
  line: number;
  /** The interface's method that the call names, when `to` implements it. */
  through?: string;
  /** `to` is passed on as a value here, to be called later. */
  asValue?: boolean;
  /** How a framework wires the call. */
  via?: string;
}

/** The existing code that is closest to something that is to be added. */
export interface Example {
  symbol: GraphSymbol;
  /** Others of its kind: the subtypes of `base`, or with no base, functions that are named like it. */
  siblings: GraphSymbol[];
  base?: GraphSymbol;
  /** The other lines that name it. */
  places: { path: string; line: number; text: string; role: DocumentRole }[];
}

/** What a report on a whole feature is written from, when no model writes it. */
export interface Guide {
  intent: Intent;
  /** The subject's words, in the question's order. */
  terms: QueryTerm[];
  /** The code to show, best first. */
  units: Excerpt[];
  steps: Step[];
  /** The route, job or command that each unit handles, if any. */
  entries: Map<Excerpt, EntryPoint>;
  /** Calls of the best units from tests. */
  tests: Hop[];
  /** When the match is weak, the subject's words that the best units lack. */
  unmatched: string[];
  /** Words that the repository uses near the subject, and the question does not. */
  ownWords: string[];
  example?: Example;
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
  guide?: Guide;
}
