import type { Match } from "./match";
import type { Candidate, PoolFile, Route } from "./pool";
import type { Question } from "./question";

/** The best value in the pool of each measure, so that every signal runs from 0 to about 1. */
export type Bests = Match;

/** One reason to think that something answers the question. Its weight is in log-odds. */
export interface Signal<Item> {
  weight: number;
  of(item: Item, bests: Bests, question: Question): number;
}

const share = (key: keyof Match) => (candidate: Candidate, bests: Bests) => candidate.match[key] / bests[key];
const hit = (route: Route) => (candidate: Candidate) => candidate.routes[route] ?? 0;
/** Leads add up, each worth less than the one before. */
const led = (route: Route) => (candidate: Candidate) => Math.sqrt(candidate.routes[route] ?? 0);
const ledInto = (route: Route) => (file: PoolFile) =>
  Math.sqrt(file.candidates.reduce((sum, { routes }) => sum + (routes[route] ?? 0), 0));

/** Unless marked, the weights come from a regression on the research suite, rounded. */
export const chunkSignals: Record<string, Signal<Candidate>> = {
  text: { weight: 0.9, of: share("text") },
  phrase: { weight: 1.2, of: share("phrase") },
  name: { weight: 0.9, of: share("name") },
  scope: { weight: 1.6, of: share("scope") },
  defines: { weight: 0.8, of: share("defines") },
  doc: { weight: 0.3, of: share("doc") },
  unit: { weight: 0.7, of: ({ chunk }) => Number(chunk.symbol !== undefined) },
  // Set by hand: "how does X work?" names no place, and is answered by the functions that do X.
  logic: { weight: 4, of: ({ match }, bests, { openness }) => (openness * match.logic) / bests.logic },
  search: { weight: 0.9, of: hit("search") },
  likeness: { weight: 0.5, of: hit("likeness") },
  expansion: { weight: 0.5, of: hit("expansion") },
  // Set by hand: a model's queries bring words that the question lacks, so no other signal speaks for their hits.
  followUp: { weight: 3, of: hit("followUp") },
  reference: { weight: 0.8, of: led("reference") },
  uses: { weight: 0.8, of: led("uses") },
  usedBy: { weight: 0.8, of: led("usedBy") },
};

export const fileSignals: Record<string, Signal<PoolFile>> = {
  relevance: { weight: 4.3, of: ({ relevance }) => relevance },
  // Set by hand: the question spells out the file's name.
  named: { weight: 3, of: ({ isNamed }) => Number(isNamed) },
  usage: { weight: 0.2, of: ({ users }) => Math.log1p(users) },
  usedFile: { weight: 1, of: ledInto("uses") },
  referringFile: { weight: 0.3, of: ledInto("reference") },
};
