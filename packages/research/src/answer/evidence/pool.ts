import { groupBy, memoize } from "@x/common";
import { type FileRole, roleByAuthorship } from "@x/files/roles";
import { profileOf } from "@x/graph/internal";
import type { IndexedFile, Snapshot } from "@x/indexer";
import type { Hit, StoredChunk } from "@x/search";
import type { TextScorer } from "@x/search/internal";
import { type Match, matchChunk } from "./match";
import type { Question } from "./question";

/** How exploration came to a chunk. `similarity` is a later hop of a search. */
export type Route = "search" | "similarity" | "expansion" | "followUp" | "reference" | "uses" | "usedBy" | Bridge;

/** The further routes of a broad question, which `broad/bridges.ts` explains. */
type Bridge =
  "subject" | "label" | "setting" | "prose" | "tested" | "entry" | "commit" | "feedback" | "wired" | "sibling";

/** A line that a search, a reference or an edge points to. */
export interface Lead {
  path: string;
  /** Without one, it points to the whole file. */
  line?: number;
  route: Route;
  strength: number;
}

/** Each hit as a lead, with the best one at a strength of 1. */
export const leadsOf = (hits: readonly Hit[], route: Route): Lead[] =>
  hits.map(({ path, startLine, score, hop }) => ({
    path,
    line: startLine,
    route: hop && route !== "followUp" ? "similarity" : route,
    strength: score / (hits[0]?.score || 1),
  }));

export interface Candidate {
  chunk: StoredChunk;
  /** It is computed when first asked for, which the ranking for a broad question never does. */
  match(): Match;
  /** It is test code inside a source file. */
  isInlineTest: boolean;
  routes: Partial<Record<Route, number>>;
}

export interface PoolFile {
  path: string;
  role: FileRole;
  /** How many other files use it. */
  users: number;
  /** The question spells its name out, with its extension. */
  isNamed: boolean;
  /** Its best score in a search of all discovered files for the original question, from 0 to 1. */
  relevance: number;
  candidates: Candidate[];
}

/** Everything that exploration has found. Leads to the same chunk merge, and each route keeps its own score. */
export interface Pool {
  files: Map<string, PoolFile>;
  /** Every file that a lead pointed to, whether or not it was opened. */
  matched: Set<string>;
  /** Records leads, and opens at most `newFiles` more files: those with the strongest leads. */
  add(leads: readonly Lead[], newFiles: number): Promise<void>;
}

/** Edges, references and commits that lead to one chunk add up. Of several searches that find it, only the best score counts. */
const accumulates = (route: Route) => ["reference", "uses", "usedBy", "wired", "commit"].includes(route);

interface PoolOptions {
  snapshot: Pick<Snapshot, "search" | "graph">;
  question: Question;
  scorer: TextScorer;
  indexed: readonly IndexedFile[];
  usage: ReadonlyMap<string, number>;
}

export function createPool({ snapshot, question, scorer, indexed, usage }: PoolOptions): Pool {
  const generated = new Set(indexed.filter((file) => file.generated).map(({ path }) => path));
  const files = new Map<string, PoolFile>();
  const matched = new Set<string>();

  async function open(path: string): Promise<PoolFile> {
    const chunks = await snapshot.search.chunks(path);
    const hasInlineTests = chunks[0] && profileOf(chunks[0].language)?.inlineTests;
    const tests = hasInlineTests ? (await snapshot.graph.outline(path)).filter(({ test }) => test) : [];
    return {
      path,
      role: roleByAuthorship({ path, generated: generated.has(path) }),
      users: usage.get(path) ?? 0,
      isNamed: question.files.some((spelling) => `/${path}`.endsWith(`/${spelling}`)),
      relevance: 0,
      candidates: chunks.map((chunk) => ({
        chunk,
        match: memoize(() => matchChunk(chunk, question.words, scorer)),
        isInlineTest: tests.some((test) => test.startLine <= chunk.endLine && chunk.startLine <= test.endLine),
        routes: {},
      })),
    };
  }

  function record({ path, line, route, strength }: Lead): void {
    const file = files.get(path);
    if (!file) return;
    const { candidates } = file;
    const reached =
      line === undefined ? candidates : [candidates.findLast(({ chunk }) => chunk.startLine <= line) ?? []];
    for (const { routes } of reached.flat()) {
      const earlier = routes[route] ?? 0;
      routes[route] = accumulates(route) ? earlier + strength : Math.max(earlier, strength);
    }
    if (route === "search" || route === "similarity") file.relevance = Math.max(file.relevance, strength);
  }

  return {
    files,
    matched,
    async add(leads, newFiles) {
      const unopened = [...groupBy(leads, ({ path }) => path)]
        .filter(([path]) => !files.has(path))
        .map(([path, group]) => ({ path, strength: Math.max(...group.map(({ strength }) => strength)) }))
        .sort((a, b) => b.strength - a.strength);
      for (const { path } of unopened) matched.add(path);
      for (const { path } of unopened.slice(0, newFiles)) files.set(path, await open(path));
      leads.forEach(record);
    },
  };
}
