import { mapConcurrently, type TaskOptions } from "@x/common";
import type { Snapshot } from "@x/indexer";
import type { Hit } from "@x/search";
import { followEdges, type Seed } from "./edges";
import { expandByCode } from "./expand";
import { createMatcher } from "./match";
import type { Planner } from "./planner";
import { createPool, type Lead, type Pool, type Route } from "./pool";
import type { Question } from "./question";
import { type RankedFile, rankFiles, type Weights } from "./rank";
import { findReferences } from "./references";

export const stages = ["expansion", "multiHop", "references", "edges", "rerank"] as const;
export type Stage = (typeof stages)[number];

export interface ExploreOptions extends TaskOptions {
  snapshot: Pick<Snapshot, "search" | "graph">;
  question: Question;
  planner?: Planner;
  /** Only these files and folders. */
  paths?: readonly string[];
  /** The most levels after the entry searches. */
  depth: number;
  /** How many files the first search may open. The other steps open a share of that. */
  breadth: number;
  concurrency: number;
  weights: Weights;
  /** Stages to leave out, for measuring what each adds. */
  without?: readonly Stage[];
}

export interface Exploration {
  ranked: RankedFile[];
  /** How many files anything led to. */
  matched: number;
  levels: number;
  /** The best chunks that the depth limit left unexplored. Empty when exploration converged. */
  frontier: Seed[];
}

/** A search in the tree of questions. `asked` runs from the original question down to its own. */
interface Inquiry {
  asked: string[];
  hits: Hit[];
}

const seedsPerLevel = 8;
const inquiriesPerLevel = 2;
/** Scores have degraded when no unexplored chunk has this share of the best one's weight. */
const leastSeedWeight = 0.1;
const seedTemperature = 1.5;

export const isWithin = (path: string, folders?: readonly string[]): boolean =>
  folders?.some((folder) => path === folder || path.startsWith(`${folder}/`)) ?? true;

const leadsOf = (hits: readonly Hit[], route: Route): Lead[] =>
  hits.map(({ path, startLine, score }) => ({ path, line: startLine, route, strength: score / (hits[0]?.score || 1) }));

/** The best chunks that have not been explored from, while they are still close to the best of all. */
export function nextSeeds(ranked: readonly RankedFile[], explored: ReadonlySet<string>): Seed[] {
  const best = ranked.flatMap(({ chunks }) => chunks.slice(0, seedsPerLevel / 2)).sort((a, b) => b.score - a.score);
  return best
    .slice(0, seedsPerLevel)
    .map(({ chunk, score }) => ({ chunk, weight: Math.exp((score - (best[0]?.score ?? 0)) / seedTemperature) }))
    .filter(({ chunk, weight }) => weight >= leastSeedWeight && !explored.has(chunk.id));
}

function startSearches(options: ExploreOptions, pool: Pool) {
  const { snapshot, paths, signal, onEvent, breadth, concurrency, without } = options;
  const searched = new Set<string>();
  return async (chains: readonly string[][], route: Route): Promise<Inquiry[]> => {
    const fresh = chains.filter((asked) => !searched.has(`${asked.at(-1)}`) && searched.add(`${asked.at(-1)}`));
    const files = route === "search" ? breadth : Math.ceil(breadth / 6);
    const inquiries = await mapConcurrently(fresh, concurrency, async (asked) => {
      const multiHop = !without?.includes("multiHop");
      const page = await snapshot.search.search(asked.at(-1) ?? "", { paths, signal, multiHop, limit: 2 * files });
      for (const message of page.notices) onEvent?.({ type: "notice", message });
      return { asked, hits: page.hits };
    });
    for (const { hits } of inquiries) await pool.add(leadsOf(hits, route), files);
    return inquiries.filter(({ hits }) => hits.length > 0);
  };
}

/** The next level's questions, from the inquiries whose hits rank highest. */
async function followUps({ planner, concurrency }: ExploreOptions, level: readonly Inquiry[], ranked: RankedFile[]) {
  if (!planner) return [];
  const rankOf = ({ hits }: Inquiry) => ranked.findIndex(({ path }) => path === hits[0]?.path);
  const parents = level.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(0, inquiriesPerLevel);
  const chains = await mapConcurrently(parents, concurrency, async ({ asked, hits }) =>
    (await planner.followUp(asked, hits)).map((query) => [...asked, query]),
  );
  return chains.flat();
}

/** Scores every discovered file against the original question, with the vectors and the reranker if there are any. */
async function rerank({ snapshot, question, signal }: ExploreOptions, pool: Pool): Promise<void> {
  const paths = [...pool.files.keys()];
  if (paths.length === 0) return;
  const { hits } = await snapshot.search.search(question.text, { paths, signal, limit: 3 * paths.length });
  for (const file of pool.files.values()) file.relevance = 0;
  await pool.add(leadsOf(hits, "search"), 0);
}

/** Explores breadth-first from the question, a level at a time, until nothing new ranks high or the depth is met. */
export async function explore(options: ExploreOptions): Promise<Exploration> {
  const { snapshot, question, planner, paths, depth, breadth, weights, without = [], signal, onEvent } = options;
  const matcher = createMatcher(question);
  const pool = createPool(snapshot.search, matcher);
  const searchAll = startSearches(options, pool);
  const rank = () => rankFiles(pool, question, weights);

  onEvent?.({ type: "progress", step: "Searching" });
  let inquiries = await searchAll([[question.text]], "search");
  const entries = without.includes("expansion") ? [] : expandByCode(question);
  await searchAll(
    entries.map((query) => [query]),
    "expansion",
  );
  const planned = await searchAll(
    ((await planner?.expand(question.text)) ?? []).map((query) => [question.text, query]),
    "followUp",
  );
  if (inquiries.length === 0) inquiries = planned;

  const explored = new Set<string>();
  let ranked = rank();
  let seeds = nextSeeds(ranked, explored);
  let levels = 0;
  for (; levels < depth && seeds.length > 0; levels++) {
    signal?.throwIfAborted();
    onEvent?.({ type: "progress", step: "Exploring", done: levels, total: depth });
    const leads = without.includes("references")
      ? []
      : await findReferences(snapshot.search, seeds, matcher, { paths, signal });
    for (const seed of seeds) {
      explored.add(seed.chunk.id);
      if (!without.includes("edges")) leads.push(...(await followEdges(snapshot.graph, seed)));
    }
    await pool.add(
      leads.filter(({ path }) => isWithin(path, paths)),
      Math.ceil(breadth / 2),
    );
    inquiries = await searchAll(await followUps(options, inquiries, ranked), "followUp");
    ranked = rank();
    seeds = nextSeeds(ranked, explored);
  }
  if (!without.includes("rerank")) await rerank(options, pool);
  return { ranked: rank(), matched: pool.matched.size, levels, frontier: seeds };
}
