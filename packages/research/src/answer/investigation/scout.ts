// What the model is given before it has asked for anything. Exploration by code ranks the candidates, and no model is
// called. Its ranking is often wrong on a question in product words, so it is offered as names and hardly any code.
import { groupBy, type SourceRange } from "@x/common";
import type { Snapshot } from "@x/indexer";
import { qualifiedName } from "../evidence/excerpt";
import { findCandidates, type GatherOptions } from "../evidence/gather";
import { linksBetween } from "../evidence/links";
import type { RankedFile } from "../evidence/rank";
import type { CountTokens } from "../model/budget";
import { lengthOf } from "../reading/ranges";
import { renderListing } from "../reading/render";
import { openScope, type Scope } from "../reading/scope";
import { listUnits, unitsAround } from "../reading/units";
import { drawTree } from "./tree";

export interface Scouting {
  /** The map and the candidates, as text for the first prompt. */
  overview: string;
  /** The few units that are plainly central. */
  central: SourceRange[];
  /** Every file that a search, a reference or an edge led to. */
  matched: Iterable<string>;
  lines: number;
}

/** Files and their chunks, best first, and every file that was considered. */
export interface Candidates {
  ranked: readonly Pick<RankedFile, "path" | "score" | "chunks">[];
  matched: Iterable<string>;
}

interface ScoutOptions
  extends Pick<GatherOptions, "question" | "paths" | "project" | "concurrency" | "signal" | "onEvent"> {
  snapshot: Snapshot;
  candidates?: Candidates;
  /** The most tokens of the map. */
  mapTokens: number;
  countTokens: CountTokens;
}

const listedFiles = 12;
const unitsPerFile = 4;
const listedCallers = 8;
const mostCentral = 2;
const longestCentral = 50;
/** A file is plainly central if it leads the fourth best by this much, in log-odds. */
const clearLead = 2;

async function searchForCandidates(
  options: ScoutOptions,
  scope: Scope,
): Promise<(Candidates & { text: string }) | undefined> {
  const { snapshot, paths, project, concurrency, signal, onEvent } = options;
  const search = { snapshot, question: options.question, paths, project, concurrency, signal, onEvent };
  const { question, exploration } = await findCandidates(search);
  const lacksName = question.words.some(({ isName, chunks }) => isName && chunks === 0);
  if (exploration.ranked.length === 0 && lacksName) return undefined;
  const ranked = exploration.ranked.filter(
    ({ path, role }) => !scope.asideAs(path) || [...question.roles].some((asked) => asked === role),
  );
  return { ranked, matched: exploration.pool.matched, text: question.text };
}

/** Undefined when the question is about a name that the repository lacks, which no reading would find. */
export async function scout(options: ScoutOptions): Promise<Scouting | undefined> {
  const { snapshot, paths, candidates, countTokens } = options;
  const scope = await openScope(snapshot, paths);
  const found = candidates ? { ...candidates, text: options.question } : await searchForCandidates(options, scope);
  if (!found) return undefined;
  const { ranked, matched } = found;
  const chunks = ranked
    .slice(0, listedFiles)
    .flatMap((file) => file.chunks.slice(0, unitsPerFile).map(({ chunk }) => chunk))
    .filter(({ symbol, startLine }) => symbol || startLine > 1);
  const units: (SourceRange & { qualifiedName?: string })[] = [];
  for (const chunk of chunks) {
    const around = await unitsAround({ snapshot, scope }, chunk.path, chunk.endLine);
    units.push(around.find(({ name }) => name === chunk.symbol) ?? { ...chunk, qualifiedName: qualifiedName(chunk) });
  }
  const links = await linksBetween(
    snapshot.graph,
    chunks.map((chunk) => ({ ...chunk, score: 1 })),
  );
  const calls = [
    ...groupBy(
      links.filter(({ kind, from, to }) => kind === "calls" && from.path !== to.path),
      ({ from }) => from.name,
    ),
  ]
    .slice(0, listedCallers)
    .map(([caller, all]) => `${caller} -> ${[...new Set(all.map(({ to }) => to.name))].join(", ")}`);

  const bar = (ranked[3]?.score ?? Number.NEGATIVE_INFINITY) + clearLead;
  const leaders = ranked.slice(0, mostCentral).filter(({ score }) => score >= bar);
  const central = leaders
    .flatMap(({ path }) => units.find((unit) => unit.path === path) ?? [])
    .filter((unit) => lengthOf(unit) <= longestCentral);

  const tree = drawTree(scope, {
    question: found.text,
    ranked: ranked.map(({ path }) => path),
    usage: await snapshot.graph.fileUsage(),
    budget: options.mapTokens,
    countTokens,
  });
  const overview = [
    `Map, without tests, docs and translations (+N: files not named):\n${renderListing(tree)}`,
    ...(units.length > 0
      ? [`Keyword matches, which may be beside the point:\n${renderListing([...listUnits(units), ...calls])}`]
      : []),
  ].join("\n\n");
  const lines = [...scope.files.values()].reduce((sum, file) => sum + file.lines, 0);
  return { overview, central, matched, lines };
}
