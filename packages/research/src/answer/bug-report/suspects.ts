/**
 * Ranks the code that a bug report may be about.
 *
 * 1. Leads are gathered: our own frames, the lines that print its messages, the symbols and files that it names, and
 *    searches for its title and for its heaviest words.
 * 2. Every chunk of the files that they lead to is measured, and scored by a weighted sum.
 * 3. A file scores as its best chunk, plus what is known of the file as a whole.
 *
 * For "Total is wrong with a coupon" above a trace through `Cart.total` and `round_price`, both functions are frames.
 * `round_price` is the inner one, but `Cart.total` also has the title's words, and so comes first.
 */
import { compareText, groupBy, isWithin, type TaskOptions } from "@x/common";
import { roleOfDocument } from "@x/files/roles";
import type { Snapshot } from "@x/indexer";
import type { StoredChunk } from "@x/search";
import { createTextScorer, type QueryWord } from "@x/search/internal";
import { containsLine } from "../../document/spans";
import { locateFrames, type OwnFrame } from "./locate";
import { findMessages, type MessageSource } from "./messages";
import type { BugReport } from "./parse";
import { namedFiles, namedSymbols, weighWords } from "./words";

export interface SuspectOptions extends TaskOptions {
  snapshot: Snapshot;
  paths?: readonly string[];
}

/** A place that one signal points to. With no line, it points to the file as a whole. */
interface Lead {
  signal: "title" | "words" | "frame" | "message" | "symbol" | "file" | "callee";
  path: string;
  line?: number;
  strength: number;
}

/** Each runs from 0 to about 1. */
type Signals = Partial<Record<Lead["signal"] | "text" | "name" | "path" | "notSource", number>>;

export interface MeasuredFile {
  path: string;
  signals: Signals;
  chunks: { chunk: StoredChunk; signals: Signals }[];
}

export interface Suspect {
  path: string;
  score: number;
  /** Best first. */
  chunks: { chunk: StoredChunk; score: number }[];
}

export interface Measurement {
  files: MeasuredFile[];
  frames: OwnFrame[];
  distinctFrames: number;
  messages: MessageSource[];
  words: QueryWord[];
  /** Every file that a lead pointed to. */
  matched: Set<string>;
}

/** Set by hand. Moving any one of them by a half changes little on the issues suite. */
const weights: Record<"file" | "chunk", Signals> = {
  file: { title: 1, words: 1, frame: 0.5, symbol: 0.5, file: 0.5, path: 0.5, notSource: -2 },
  chunk: { text: 2, name: 0.5, frame: 1.5, message: 1, symbol: 0.5, file: 0.5, callee: 0.3 },
};

const most = { hits: 60, files: 40, searchedWords: 25, followed: 8 };

async function searchLeads({ snapshot, paths, signal }: SuspectOptions, name: Lead["signal"], query: string) {
  if (!/[\p{L}\p{N}]/u.test(query)) return [];
  const { hits } = await snapshot.search.search(query, { paths, signal, limit: most.hits });
  const best = hits[0]?.score || 1;
  return hits.map(
    ({ path, startLine, score }): Lead => ({ signal: name, path, line: startLine, strength: score / best }),
  );
}

/** What the named functions call. A report names the function that was used, and the fault is often one step below. */
async function calleeLeads({ graph }: Snapshot, named: Awaited<ReturnType<typeof namedSymbols>>): Promise<Lead[]> {
  const leads: Lead[] = [];
  for (const { symbol, strength } of named.toSorted((a, b) => b.strength - a.strength).slice(0, most.followed)) {
    if (symbol.kind !== "function" && symbol.kind !== "method") continue;
    for (const { kind, target } of await graph.edgesIn(symbol)) {
      if (kind === "calls" && target) leads.push({ signal: "callee", path: target.path, line: target.line, strength });
    }
  }
  return leads;
}

function strongest(leads: readonly Lead[]): Signals {
  const signals: Signals = {};
  for (const { signal, strength } of leads) signals[signal] = Math.max(signals[signal] ?? 0, strength);
  return signals;
}

const scoreOf = (signals: Signals, by: Signals) =>
  Object.entries(by).reduce((sum, [name, weight]) => sum + weight * (signals[name as keyof Signals] ?? 0), 0);

/** Divides one signal by its greatest value. */
function normalise(measured: readonly { signals: Signals }[], name: keyof Signals): void {
  const greatest = measured.reduce((max, { signals }) => Math.max(max, signals[name] ?? 0), 0) || 1;
  for (const { signals } of measured) signals[name] = (signals[name] ?? 0) / greatest;
}

export async function measureSuspects(report: BugReport, options: SuspectOptions): Promise<Measurement> {
  const { snapshot, paths, signal } = options;
  const inScope = (await snapshot.files()).filter(({ path }) => isWithin(path, paths));
  const indexed = new Map(inScope.map((file) => [file.path, file]));
  const { frames, distinct } = await locateFrames(snapshot, [...indexed.keys()], report.traces);
  const messages = await findMessages(snapshot.search, report.messages, { paths, signal });
  const words = await weighWords(snapshot.search, report);
  const named = await namedSymbols(snapshot.graph, report);
  const heaviest = words.slice(0, most.searchedWords).map(({ word }) => word);
  const leads: Lead[] = [
    ...frames.map(({ path, line, depth }): Lead => ({ signal: "frame", path, line, strength: 1 / (1 + depth) })),
    ...messages.map(({ path, line }): Lead => ({ signal: "message", path, line, strength: 1 })),
    ...named.map(({ symbol: { path, line }, strength }): Lead => ({ signal: "symbol", path, line, strength })),
    ...namedFiles(report, [...indexed.keys()]).map((place): Lead => ({ signal: "file", ...place, strength: 1 })),
    ...(await calleeLeads(snapshot, named)),
    ...(await searchLeads(options, "title", report.title)),
    ...(await searchLeads(options, "words", heaviest.join(" "))),
  ];
  const byFile = groupBy(
    leads.filter(({ path }) => indexed.has(path)),
    ({ path }) => path,
  );
  const scorer = createTextScorer(words);
  const candidates = [...byFile].map(([path, ofFile]) => {
    const file = indexed.get(path);
    const notSource = Number(!file || file.language === "text" || roleOfDocument(file) !== "source");
    const signals: Signals = {
      ...strongest(ofFile),
      notSource,
      path: scorer.name(
        path
          .replace(/\.\w+$/, "")
          .split("/")
          .slice(-2)
          .join(" "),
      ),
    };
    return { path, ofFile, signals };
  });
  normalise(candidates, "path");
  const promise = ({ signals }: { signals: Signals }) =>
    scoreOf(signals, weights.file) + scoreOf(signals, weights.chunk);
  const files: MeasuredFile[] = [];
  for (const { path, ofFile, signals } of candidates.sort((a, b) => promise(b) - promise(a)).slice(0, most.files)) {
    signal?.throwIfAborted();
    const chunks = (await snapshot.search.chunks(path)).map((chunk) => ({
      chunk,
      signals: {
        ...strongest(ofFile.filter(({ line }) => line !== undefined && containsLine(chunk, { path, line }))),
        text: scorer.text(chunk.text).bm25,
        name: scorer.name(chunk.symbol ?? ""),
      },
    }));
    files.push({ path, signals, chunks });
  }
  for (const name of ["text", "name"] as const)
    normalise(
      files.flatMap(({ chunks }) => chunks),
      name,
    );
  return { files, frames, distinctFrames: distinct, messages, words, matched: new Set(byFile.keys()) };
}

export function rankSuspects(files: readonly MeasuredFile[]): Suspect[] {
  const suspects = files.map(({ path, signals, chunks }) => {
    const ofFile = scoreOf(signals, weights.file);
    const scored = chunks.map(({ chunk, signals: own }) => ({ chunk, score: ofFile + scoreOf(own, weights.chunk) }));
    scored.sort((a, b) => b.score - a.score);
    return { path, score: scored[0]?.score ?? ofFile, chunks: scored };
  });
  return suspects.sort((a, b) => b.score - a.score || compareText(a.path, b.path));
}
