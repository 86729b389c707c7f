import { groupBy } from "@x/common";
import { type FileRole, roleByAuthorship } from "@x/files/roles";
import type { SearchView, StoredChunk } from "@x/search";
import type { Match, Matcher } from "./match";
import type { Question } from "./question";

/** How exploration came to a chunk. `likeness` is a later hop of a search. */
export type Route = "search" | "likeness" | "expansion" | "followUp" | "reference" | "uses" | "usedBy";

/** A line that exploration was led to, and how strongly. */
export interface Lead {
  path: string;
  line: number;
  route: Route;
  strength: number;
}

export interface Candidate {
  chunk: StoredChunk;
  match: Match;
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
  /** The files that anything led to, opened or not. */
  matched: Set<string>;
  /** Opens at most `newFiles` more files, the most strongly led to. */
  add(leads: readonly Lead[], newFiles: number): Promise<void>;
}

/** Searches agree or they do not; edges and references add up. */
const accumulates = (route: Route) => route === "reference" || route === "uses" || route === "usedBy";

interface PoolOptions {
  search: SearchView;
  question: Question;
  matcher: Matcher;
  /** Generated files rank like vendored ones. */
  generated: ReadonlySet<string>;
  usage: ReadonlyMap<string, number>;
}

export function createPool({ search, question, matcher, generated, usage }: PoolOptions): Pool {
  const files = new Map<string, PoolFile>();
  const matched = new Set<string>();

  async function open(path: string): Promise<PoolFile> {
    return {
      path,
      role: roleByAuthorship({ path, generated: generated.has(path) }),
      users: usage.get(path) ?? 0,
      isNamed: question.files.some((spelling) => `/${path}`.endsWith(`/${spelling}`)),
      relevance: 0,
      candidates: (await search.chunks(path)).map((chunk) => ({ chunk, match: matcher.chunk(chunk), routes: {} })),
    };
  }

  function record({ path, line, route, strength }: Lead): void {
    const file = files.get(path);
    const routes = file?.candidates.findLast(({ chunk }) => chunk.startLine <= line)?.routes;
    if (!file || !routes) return;
    const earlier = routes[route] ?? 0;
    routes[route] = accumulates(route) ? earlier + strength : Math.max(earlier, strength);
    if (route === "search" || route === "likeness") file.relevance = Math.max(file.relevance, strength);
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
