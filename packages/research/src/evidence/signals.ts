import type { Match } from "./match";
import type { Candidate, PoolFile, Route } from "./pool";

/** The best value in the pool of each measure, so that every signal runs from 0 to about 1. */
export type Bests = Match & { fileName: number };

/** One reason to think that something answers the question. Its weight is in log-odds. */
export interface Signal<Item> {
  weight: number;
  of(item: Item, bests: Bests): number;
}

const share = (key: keyof Match) => (candidate: Candidate, bests: Bests) => candidate.match[key] / bests[key];
const hit = (route: Route) => (candidate: Candidate) => candidate.routes[route] ?? 0;
/** Leads add up, each worth less than the one before. */
const led = (route: Route) => (candidate: Candidate) => Math.sqrt(candidate.routes[route] ?? 0);
const ledInto = (route: Route) => (file: PoolFile) =>
  Math.sqrt(file.candidates.reduce((sum, { routes }) => sum + (routes[route] ?? 0), 0));

/** The weights come from a regression, rounded; `docs/research.md` has the method. */
export const chunkSignals: Record<string, Signal<Candidate>> = {
  text: { weight: 1, of: share("text") },
  coverage: { weight: 0.7, of: share("coverage") },
  phrase: { weight: 1.2, of: share("phrase") },
  name: { weight: 0.8, of: share("name") },
  scope: { weight: 1.4, of: share("scope") },
  defines: { weight: 1, of: share("defines") },
  doc: { weight: 0.2, of: share("doc") },
  unit: { weight: 1.2, of: ({ chunk }) => Number(chunk.symbol !== undefined) },
  search: { weight: 0.9, of: hit("search") },
  expansion: { weight: 0.4, of: hit("expansion") },
  // Set by hand: a model's queries bring words that the question lacks, so no other signal speaks for their hits.
  followUp: { weight: 2.5, of: hit("followUp") },
  reference: { weight: 0.6, of: led("reference") },
  uses: { weight: 0.8, of: led("uses") },
  usedBy: { weight: 0.5, of: led("usedBy") },
};

export const fileSignals: Record<string, Signal<PoolFile>> = {
  relevance: { weight: 3.2, of: ({ relevance }) => relevance },
  fileName: { weight: 0.6, of: ({ name }, bests) => name / bests.fileName },
  // Set by hand: the question spells out the file's name.
  named: { weight: 3, of: ({ isNamed }) => Number(isNamed) },
  size: { weight: 0.2, of: ({ candidates }) => Math.log(candidates.length) },
  usedFile: { weight: 1.3, of: ledInto("uses") },
  referringFile: { weight: 0.5, of: ledInto("reference") },
};
