import { isWithin, mapConcurrently, notify, type TaskOptions } from "@x/common";
import type { Snapshot } from "@x/indexer";
import type { Hit, StoredChunk } from "@x/search";
import { createTextScorer, type TextScorer } from "@x/search/internal";
import { isConfirmed, presenceOf } from "./absence";
import { crossBridges } from "./broad/bridges";
import { type FileFilters, filtersOf } from "./broad/files";
import { createMatcher } from "./broad/matcher";
import { createBroadRanker } from "./broad/rank";
import { readSubject, type Subject, topicsOf } from "./broad/subject";
import { followControl, followEdges, type Seed } from "./edges";
import { findExample } from "./example";
import { expandByCode } from "./expand";
import { matchChunk, maximaOf } from "./match";
import type { Planner } from "./planner";
import { createPool, type Lead, leadsOf, type Pool, type Route } from "./pool";
import { isSentence, type Question } from "./question";
import { measureFiles, type RankedFile, rankFiles } from "./rank";
import { findReferences } from "./references";
import type { Example } from "./types";

export interface ExploreOptions extends TaskOptions {
  snapshot: Pick<Snapshot, "search" | "graph" | "files">;
  question: Question;
  planner?: Planner;
  /** The folder that was indexed. With it, a broad question is also looked for in the subjects of commits. */
  root?: string;
  /** Only these files and folders. */
  paths?: readonly string[];
  /** The name of the repository, which a question may use though no file does. */
  project?: string;
  /** The most levels after the entry searches. */
  depth: number;
  /** How many files the first search may open. The other steps open a share of that. */
  breadth: number;
  concurrency: number;
}

export interface Exploration {
  /** Empty when the repository lacks the subject. */
  ranked: RankedFile[];
  pool: Pool;
  levels: number;
  /** The best chunks that the depth limit left unexplored. Empty when exploration converged. */
  frontier: Seed[];
  /** Present when the question is broad, and was explored and ranked as such. */
  subject?: Subject;
  /** For such a question, words that the repository uses near its subject. */
  ownWords?: string[];
  /** For a question about something to add, the closest thing that exists. */
  example?: Example;
}

/** A search in the tree of questions. `asked` runs from the original question down to its own. */
interface SearchNode {
  asked: string[];
  hits: Hit[];
}

interface ExploreState extends ExploreOptions {
  scorer: TextScorer;
  pool: Pool;
  searched: Set<string>;
  subject?: Subject;
  filters?: FileFilters;
}

/** The answer to a broad question lies in many places, so more of them are explored from. */
const seedsPerLevel = { usual: 8, broad: 16 };
const seedsPerFile = 4;
const parentsPerLevel = 2;
/** A seed's weight falls more slowly than its odds, so that a clear winner does not explore alone. */
const seedTemperature = 1.5;
/** Exploration has converged when no unexplored chunk has this share of the best one's weight. */
const leastSeedWeight = 0.1;
/** A follow-up is worth exploring from if its best hit is in one of this many leading files. */
const leadingFiles = 10;
const followUpWeight = 0.3;

const unitOf = ({ path, scope, symbol }: StoredChunk) => [path, scope, symbol].join();
const queryOf = (asked: readonly string[]) => asked.at(-1) ?? "";

/** The best chunks that have not been explored from, while they are still close to the best of all. */
export function nextSeeds(
  ranked: readonly RankedFile[],
  explored: ReadonlySet<string>,
  most = seedsPerLevel.usual,
): Seed[] {
  const best = ranked.flatMap(({ chunks }) => chunks.slice(0, seedsPerFile)).sort((a, b) => b.score - a.score);
  return best
    .slice(0, most)
    .map(({ chunk, score }) => ({ chunk, weight: Math.exp((score - (best[0]?.score ?? 0)) / seedTemperature) }))
    .filter(({ chunk, weight }) => weight >= leastSeedWeight && !explored.has(chunk.id));
}

/** The best hit of each useful follow-up, unless it has been explored from or is about to be. */
function followUpSeeds(
  level: readonly SearchNode[],
  ranked: readonly RankedFile[],
  taken: ReadonlySet<string>,
): Seed[] {
  const leading = new Set(ranked.slice(0, leadingFiles).map(({ path }) => path));
  const best = new Map(level.flatMap(({ hits }) => hits.slice(0, 1)).map((hit) => [hit.id, hit]));
  return [...best.values()]
    .filter(({ id, path }) => leading.has(path) && !taken.has(id))
    .map((chunk) => ({ chunk, weight: followUpWeight }));
}

/** Runs the queries that are new, and adds their hits to the pool in the order of the queries. */
async function searchAll(state: ExploreState, chains: readonly string[][], route: Route): Promise<SearchNode[]> {
  const { snapshot, pool, searched, subject, signal, breadth, concurrency } = state;
  const fresh = chains.filter((asked) => !searched.has(queryOf(asked)) && searched.add(queryOf(asked)));
  const files = route === "search" ? breadth : Math.ceil(breadth / 6);
  const options = {
    paths: state.paths,
    where: state.filters?.evidence,
    emphasis: subject?.emphasis,
    signal,
    multiHop: !subject,
    limit: 2 * files,
  };
  const searches = await mapConcurrently(fresh, concurrency, async (asked) => {
    const { hits, noticeDetails = [] } = await snapshot.search.search(queryOf(asked), options);
    // The user sees no hits, and the unknowns name the words that are missing.
    for (const notice of noticeDetails) if (notice.code !== "only_by_meaning") notify(state, notice);
    return { asked, hits };
  });
  for (const { hits } of searches) await pool.add(leadsOf(hits, route), files);
  return searches.filter(({ hits }) => hits.length > 0);
}

/** How well the first search matched the question, with its words weighed by their rarity alone. */
function firstMatches({ question, pool, subject }: ExploreState, direct: readonly SearchNode[]) {
  if (!subject) return [...pool.files.values()].flatMap(({ candidates }) => candidates.map(({ match }) => match()));
  const scorer = createTextScorer(question.words);
  return direct.flatMap(({ hits }) => hits.map((hit) => matchChunk(hit, question.words, scorer)));
}

/** Runs the first searches. Returns those to follow up, which is none if the repository lacks the subject. */
async function searchFirst(state: ExploreState, implied: ReadonlySet<string>): Promise<SearchNode[]> {
  const { question, planner } = state;
  const direct = await searchAll(state, [[question.text]], "search");
  const presence = presenceOf(question, () => maximaOf(firstMatches(state, direct)), implied, state.subject);
  if (presence === "absent") return [];
  const reworded = ((await planner?.expand(question.asked)) ?? []).map((query) => [question.asked, query]);
  const planned = await searchAll(state, reworded, "followUp");
  if (presence === "doubtful") return planned.filter(({ asked, hits }) => isConfirmed(queryOf(asked), hits));
  const parts = expandByCode(question).map((query) => [query]);
  await searchAll(state, parts, "expansion");
  return direct.length > 0 ? direct.map(({ hits }) => ({ asked: [question.asked], hits })) : planned;
}

/** Adds to the pool what the seeds' exact references and graph edges lead to. */
async function followSymbols(state: ExploreState, seeds: readonly Seed[]) {
  const { snapshot, scorer, pool, subject, paths, breadth, signal } = state;
  const follow = subject ? followControl : followEdges;
  const leads = await findReferences(snapshot.search, seeds, scorer, { paths, signal });
  for (const seed of seeds) leads.push(...(await follow(snapshot.graph, seed)));
  await pool.add(
    leads.filter(({ path }) => isWithin(path, paths)),
    Math.ceil(breadth / 2),
  );
}

/** The next level's questions, from the searches whose hits rank highest. */
async function followUp(
  state: ExploreState,
  level: readonly SearchNode[],
  ranked: readonly RankedFile[],
): Promise<SearchNode[]> {
  const { planner, concurrency } = state;
  if (!planner) return [];
  const scoreOf = ({ hits }: SearchNode) => ranked.find(({ path }) => path === hits[0]?.path)?.score ?? 0;
  const parents = level.toSorted((a, b) => scoreOf(b) - scoreOf(a)).slice(0, parentsPerLevel);
  const chains = await mapConcurrently(parents, concurrency, async ({ asked, hits }) =>
    (await planner.followUp(asked, hits)).map((query) => [...asked, query]),
  );
  return searchAll(state, chains.flat(), "followUp");
}

/** Scores every discovered file against the original question, with the vectors and the reranker if there are any. */
async function rerank({ snapshot, question, subject, pool, signal }: ExploreState): Promise<void> {
  const paths = [...pool.files.keys()];
  const { hits } = await snapshot.search.search(question.text, {
    paths,
    signal,
    emphasis: subject?.emphasis,
    limit: 3 * paths.length,
  });
  for (const file of pool.files.values()) file.relevance = 0;
  await pool.add(leadsOf(hits, "search"), 0);
}

/** For a question about something to add, finds the example. The places that know of it join a broad question's pool. */
async function followExample(state: ExploreState, ranked: readonly RankedFile[]): Promise<Example | undefined> {
  const { question, subject, pool, breadth } = state;
  if (question.intent !== "addition" || !isSentence(question.asked)) return undefined;
  const matcher = createMatcher(subject ?? { topics: topicsOf(question.words) });
  const example = await findExample({ ...state, matcher }, ranked);
  const places = subject ? (example?.places ?? []) : [];
  const leads = places
    .filter(({ kind }) => kind !== "tested" && kind !== "documented")
    .map(
      ({ path, line, weight }): Lead => ({ path, line, route: "sibling", strength: weight / (places[0]?.weight ?? 1) }),
    );
  await pool.add(leads, breadth / 2);
  return example;
}

/** Explores breadth-first from the question, a level at a time, until nothing new ranks high or the depth is met. */
export async function explore(options: ExploreOptions): Promise<Exploration> {
  const { snapshot, question, project = "", depth, signal, onEvent } = options;
  const files = await snapshot.files();
  const subject = await readSubject(snapshot, question);
  const words = subject?.words ?? question.words;
  const scorer = createTextScorer(words);
  const usage = await snapshot.graph.fileUsage();
  const pool = createPool({ snapshot, question: { ...question, words }, scorer, indexed: files, usage });
  const filters = subject && filtersOf(files);
  const state: ExploreState = { ...options, scorer, pool, subject, filters, searched: new Set() };
  const rankBroadly = subject && createBroadRanker(subject, question.intent);
  const rank = (isFinal = false) =>
    rankBroadly?.(pool.files.values(), isFinal) ?? rankFiles(measureFiles(pool.files.values(), question), question);
  const mostSeeds = subject ? seedsPerLevel.broad : seedsPerLevel.usual;

  onEvent?.({ type: "progress", step: "Searching" });
  let searches = await searchFirst(state, new Set([project.toLowerCase(), ...files.map(({ language }) => language)]));
  if (searches.length === 0) return { ranked: [], pool, levels: 0, frontier: [] };

  const ownWords = subject && filters && (await crossBridges({ ...state, subject, filters }, rank));

  const explored = new Set<string>();
  let ranked = rank();
  let seeds = nextSeeds(ranked, explored, mostSeeds);
  let levels = 0;
  for (; levels < depth && seeds.length > 0; levels++) {
    signal?.throwIfAborted();
    onEvent?.({ type: "progress", step: "Exploring", done: levels, total: depth });
    for (const { chunk } of seeds) explored.add(chunk.id).add(unitOf(chunk));
    await followSymbols(state, seeds);
    searches = pool.files.size < files.length ? await followUp(state, searches, ranked) : [];
    ranked = rank();
    seeds = nextSeeds(ranked, explored, mostSeeds);
    seeds.push(...followUpSeeds(searches, ranked, new Set([...explored, ...seeds.map(({ chunk }) => chunk.id)])));
  }
  const example = await followExample(state, ranked);
  await rerank(state);
  return {
    ranked: rank(true),
    pool,
    subject,
    ownWords,
    example,
    levels,
    frontier: seeds.filter(({ chunk }) => !explored.has(unitOf(chunk))),
  };
}
