/**
 * Ways from a product's words to code that uses other words. Each gives leads by a route of its own.
 *
 * - `subject`: a search of the code alone, so that tests and docs, which speak as users do, cannot crowd it out.
 * - `label`: a translation has the words, and its key is written in the code. "Move to trash" leads to `note.discard`.
 * - `setting`: a line of a settings file has the words, and the code reads its key.
 * - `commit`: the subject of a commit has the words, and leads to the files that it changed.
 * - `prose`: a line of the docs or the tests has the words, and its other words are searched for in the code.
 * - `tested`: a test has the words, and calls the code.
 * - `entry`: the path of a route, or the name of a job or command, has the words, and leads to its handler.
 * - `feedback`: the names of the best code so far are searched for, to find the rest of the same feature.
 */
import { isWithin, type TaskOptions } from "@x/common";
import { roleOf } from "@x/files/roles";
import type { Snapshot } from "@x/indexer";
import type { Hit } from "@x/search";
import { contentWords, idf, partsOf, type TextScorer, termsOf, wordsOf } from "@x/search/internal";
import { followEdges } from "../edges";
import { type Lead, leadsOf, type Pool, type Route } from "../pool";
import type { Question } from "../question";
import type { RankedFile } from "../rank";
import { commitLeads } from "./commits";
import { fileStem } from "./features";
import type { FileFilters } from "./files";
import { createMatcher } from "./matcher";
import { type Subject, salienceOf, spellingsOf } from "./subject";
import { isVerb } from "./vocabulary";

interface BridgeOptions extends TaskOptions {
  snapshot: Pick<Snapshot, "search" | "graph" | "files">;
  /** Where the history is. Without it, commits are not read. */
  root?: string;
  question: Question;
  subject: Subject;
  filters: FileFilters;
  scorer: TextScorer;
  pool: Pool;
  paths?: readonly string[];
  breadth: number;
}

const most = { passages: 8, lines: 10, tests: 3, entries: 8, borrowedWords: 6, feedbackChunks: 12, keyUses: 60 };
/** What the best of the borrowed words counts for, beside the question's own. */
const borrowedEmphasis = 0.7;
const longestLine = 300;

async function searchIn(options: BridgeOptions, where: FileFilters["code"]): Promise<Hit[]> {
  const { snapshot, question, subject, paths, signal } = options;
  const search = { paths, where, signal, limit: most.passages, emphasis: subject.emphasis, mode: "lexical" } as const;
  return (await snapshot.search.search(question.text, search)).hits;
}

interface Passage {
  text: string;
  strength: number;
}

/** The lines of some hits that hold most of the subject. The best has a strength of 1. */
function bestLines(hits: readonly Hit[], scorer: TextScorer): Passage[] {
  const lines = [...new Set(hits.flatMap(({ text }) => text.split("\n")))].filter(
    ({ length }) => length <= longestLine,
  );
  const best = lines
    .map((text) => ({ text, strength: scorer.text(text).coverage }))
    .filter(({ strength }) => strength > 0)
    .sort((a, b) => b.strength - a.strength)
    .slice(0, most.lines);
  return best.map(({ text, strength }) => ({ text, strength: strength / (best[0]?.strength ?? 1) }));
}

/** The code's own terms that recur in some passages and are not in the question, each with its emphasis. */
async function borrowWords({ snapshot, question, subject }: BridgeOptions, passages: readonly Passage[]) {
  const asked = new Set([...question.words, ...spellingsOf(subject)].map(({ term }) => term));
  const found = new Map<string, { word: string; strength: number }>();
  for (const { text, strength } of passages) {
    const parts = wordsOf(text).flatMap(partsOf);
    for (const [term = "", word] of new Map(parts.map((part) => [termsOf(part)[0], part]))) {
      if (word.length < 3 || asked.has(term) || isVerb(word)) continue;
      found.set(term, { word, strength: strength + (found.get(term)?.strength ?? 0) });
    }
  }
  const strengths = new Map([...found.values()].map(({ word, strength }) => [word, strength]));
  const query = contentWords([...strengths.keys()].join(" ")).join(" ");
  const best = (query === "" ? [] : await snapshot.search.wordUsage(query))
    .map((usage) => {
      const worth = salienceOf(usage) * idf(usage.chunks, question.chunks);
      return { word: usage.word, score: worth * (strengths.get(usage.word) ?? 0) };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, most.borrowedWords);
  return new Map(best.map(({ word, score }) => [word, (borrowedEmphasis * score) / (best[0]?.score ?? 1)]));
}

/** Searches the code for the subject together with words borrowed from some passages, and returns those. */
async function searchBorrowing(options: BridgeOptions, passages: readonly Passage[], route: Route): Promise<string[]> {
  const { snapshot, subject, filters, paths, pool, breadth, signal } = options;
  const borrowed = await borrowWords(options, passages);
  const query = [...spellingsOf(subject).map(({ word }) => word), ...borrowed.keys()].join(" ");
  const emphasis = new Map([...subject.emphasis, ...borrowed]);
  const search = { paths, where: filters.code, emphasis, signal, limit: 4 * breadth };
  const { hits } = await snapshot.search.search(query, search);
  await pool.add(leadsOf(hits, route), route === "subject" ? breadth / 2 : breadth / 4);
  return [...borrowed.keys()];
}

/** The key of a translation or setting, in JSON, YAML, PHP or a properties file. A single plain word would match too much. */
const keyOf = (line: string) => /^[\s#]*["']?(\w+(?:[-._]\w+)+|[a-z]+[A-Z]\w+)["']?\s*[:=]/.exec(line)?.[1];

async function keyLeads(options: BridgeOptions, lines: readonly Passage[], route: Route): Promise<Lead[]> {
  const { snapshot, filters, paths, signal } = options;
  const keys = lines.flatMap(({ text, strength }) => {
    const key = keyOf(text);
    return key ? [{ key, strength }] : [];
  });
  if (keys.length === 0) return [];
  const pattern = `\\b(?:${keys.map(({ key }) => key.replaceAll(".", "\\.")).join("|")})\\b`;
  const { hits } = await snapshot.search.regex(pattern, {
    paths,
    where: filters.evidence,
    limit: most.keyUses,
    signal,
  });
  return keys.flatMap(({ key, strength }) => {
    const uses = hits.filter(({ text }) => text.includes(key));
    return uses.map(
      ({ path, startLine: line }): Lead => ({
        path,
        line,
        route,
        strength: strength / Math.sqrt(uses.length),
      }),
    );
  });
}

async function testedLeads({ snapshot }: BridgeOptions, prose: readonly Hit[]): Promise<Lead[]> {
  const leads: Lead[] = [];
  for (const chunk of prose.filter(({ path }) => roleOf(path) === "test").slice(0, most.tests)) {
    leads.push(...(await followEdges(snapshot.graph, { chunk, weight: 1 })));
  }
  return leads.filter(({ path }) => roleOf(path) === "source").map((lead) => ({ ...lead, route: "tested" }));
}

async function entryLeads({ snapshot, scorer, pool }: BridgeOptions): Promise<Lead[]> {
  const best = (await snapshot.graph.entryPointsIn([...pool.files.keys()]))
    .filter(({ path }) => roleOf(path) === "source")
    .map((entry) => ({ entry, score: scorer.name(entry.name) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, most.entries);
  return best.map(({ entry, score }) => {
    const { path, line } = entry.handler ?? entry;
    return { path, line, route: "entry", strength: score / (best[0]?.score ?? 1) };
  });
}

async function changedFiles({ snapshot, root, subject, paths, signal }: BridgeOptions): Promise<Lead[]> {
  if (root === undefined) return [];
  const leads = await commitLeads({ root, signal, matcher: createMatcher(subject) });
  const changed = new Set(leads.map(({ path }) => path));
  const kept = new Set((await snapshot.files()).map(({ path }) => path).filter((path) => changed.has(path)));
  return leads.filter(({ path }) => kept.has(path) && roleOf(path) === "source" && isWithin(path, paths));
}

function bestNames(ranked: readonly RankedFile[]): Passage[] {
  return ranked
    .flatMap(({ chunks }) => chunks)
    .sort((a, b) => b.score - a.score)
    .slice(0, most.feedbackChunks)
    .map(({ chunk: { path, symbol = "" } }) => ({ text: `${fileStem(path)} ${symbol}`, strength: 1 }));
}

/** Adds to the pool what each bridge leads to. Returns the words that were borrowed on the way. */
export async function crossBridges(options: BridgeOptions, rank: () => RankedFile[]): Promise<string[]> {
  const { filters, scorer, pool, paths, breadth } = options;
  await searchBorrowing(options, [], "subject");
  const labels = bestLines(await searchIn(options, filters.translations), scorer);
  const prose = await searchIn(options, filters.prose);
  const fromProse = await searchBorrowing(options, [...labels, ...bestLines(prose, scorer)], "prose");
  const leads = [
    ...(await keyLeads(options, labels, "label")),
    ...(await keyLeads(options, bestLines(await searchIn(options, filters.settings), scorer), "setting")),
    ...(await testedLeads(options, prose)),
    ...(await entryLeads(options)),
  ];
  await pool.add(
    leads.filter(({ path }) => isWithin(path, paths)),
    breadth / 4,
  );
  await pool.add(await changedFiles(options), breadth / 4);
  const fromCode = await searchBorrowing(options, bestNames(rank()), "feedback");
  return [...new Set([...fromCode, ...fromProse])];
}
