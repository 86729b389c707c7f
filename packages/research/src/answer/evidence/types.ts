import type { EntryPoint, Hop } from "@x/graph";
import type { QueryTerm } from "@x/search/internal";
import type { Family } from "./family";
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
  /** The names that it defines, such as the methods of a short class. */
  definitions?: string[];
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

/** A call from one unit of a guide to another. `line` is where it is written. */
export interface Step {
  from: Excerpt;
  to: Excerpt;
  /** The names of what calls and what is called, which may be only members of `from` and `to`. */
  caller?: string;
  callee: string;
  line: number;
  /** The interface's method that the call names, when `to` implements it. */
  through?: string;
  /** `to` is passed on as a value here, to be called later. */
  asValue?: boolean;
  /** How a framework wires the call. */
  via?: string;
  /** The graph could not resolve the call, and `to` is one of its few candidates. */
  isGuess: boolean;
}

/** The line that best shows how one file knows of an example. */
export interface ExamplePlace {
  kind: "defined" | "registered" | "configured" | "tested" | "documented";
  path: string;
  line: number;
  text: string;
  /** How many more lines of the file name it. */
  otherLines: number;
  /** Higher where the file also lists the example's siblings, or spells its whole name. */
  weight: number;
}

/** The existing code that is closest to something that is to be added. With no siblings, it has no mark either. */
export interface Example extends Family {
  /** Weightiest first. */
  places: ExamplePlace[];
  /** How many more files may name it. */
  unreadFiles: number;
}

/** How the words of a broad question compare with those of the best code. */
export interface Wording {
  /** When the match is weak, the subject's words that the code lacks. */
  unmatched: string[];
  /** Words that the code has another word for. */
  readAs: { asked: string; written: string }[];
  /** Words that the repository uses near the subject, and the question does not. */
  ownWords: string[];
}

/** What a report on a whole feature is written from, when no model writes it. */
export interface Guide {
  intent: Intent;
  /** The subject's words and their other spellings, in the question's order. */
  terms: QueryTerm[];
  /** The code to show, best first. */
  units: Excerpt[];
  /** Those of them that are plainly about the subject. */
  central: Excerpt[];
  steps: Step[];
  /** The route, job or command that each unit handles, if any. */
  entries: Map<Excerpt, EntryPoint>;
  /** The share of the subject that the names, doc lines and routes of some units hold, from 0 to 1. */
  fit(units: readonly Excerpt[]): number;
  /** How well some units in a row fit the event that the question says starts the flow, from 0 to 1. */
  fitAsStart(units: readonly Excerpt[]): number;
  /** Calls of the best units from tests. */
  tests: Hop[];
  wording?: Wording;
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
