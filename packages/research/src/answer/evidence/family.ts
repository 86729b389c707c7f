/**
 * Finds the family that something new would join, and the member of it that is closest to the question.
 *
 * A family needs evidence. Either its members extend the same type, or their names differ in one place, as
 * `exportAsCsv` and `exportAsJson` do. What sets a member's name apart is its mark, here `csv`. A mark must be rare in
 * the repository, so `createUser` and `deleteUser` are no family, and neither are `savePage` and `saveUser`.
 */
import { posix } from "node:path";
import { groupBy, memoize } from "@x/common";
import { roleOf } from "@x/files/roles";
import type { GraphSymbol, GraphView } from "@x/graph";
import type { Snapshot } from "@x/indexer";
import { partsOf } from "@x/search/internal";
import { containsLine } from "../../document/spans";
import { fileStem } from "./broad/features";
import type { Matcher } from "./broad/matcher";
import { isVerb } from "./broad/vocabulary";
import { isCallable } from "./central";
import type { RankedChunk } from "./rank";

export interface Member {
  name: string;
  path: string;
  /** The words that set its name apart from its siblings' names, in lower case. */
  mark: string[];
}

export interface Family {
  symbol: GraphSymbol;
  mark: string[];
  siblings: Member[];
  /** What they all extend. Without it, they are named alike. */
  base?: GraphSymbol;
}

export interface FamilyOptions {
  snapshot: Pick<Snapshot, "search" | "graph" | "files">;
  matcher: Matcher;
}

const most = { subtypes: 200, markWords: 2, countedSiblings: 5, listingChunks: 16 };
/** A mark is rare if at most this share of the source files have it, or at most this many. */
const rare = { share: 0.1, files: 12 };
/** What a family counts for when only its path fits the question, and not its base or the shared part of its names. */
const shareByPath = 0.3;

/** These name a part of a design, so `ParserContext` and `ParserRegistry` are not two kinds of parser. */
const roleWord =
  /^(?:abstract|base|builder|config|configuration|context|controller|dto|error|exception|factory|handler|helper|impl|interface|manager|options|protocol|registry|repository|request|response|result|service|utils?)$/;

const isType = ({ kind }: GraphSymbol) => kind === "class" || kind === "interface";
const isOwnCode = ({ path, test }: { path: string; test?: boolean }) => roleOf(path) === "source" && !test;

/** A possible family, the words that its members have in common, and the chunk that lists them if one does. */
type Proposal = Family & { shared: string; listedIn?: RankedChunk };

async function byBase(graph: GraphView, symbol: GraphSymbol): Promise<Proposal[]> {
  const proposals: Proposal[] = [];
  for (const { to: base } of await graph.neighbours([symbol], { direction: "out", kinds: ["implements"] })) {
    const hops = await graph.neighbours([base], { direction: "in", kinds: ["implements"], limit: most.subtypes });
    const others = hops.map(({ from }) => from).filter((each) => isOwnCode(each) && each.name !== symbol.name);
    const holders = groupBy(
      [symbol, ...others].flatMap(({ name }) => partsOf(name)),
      (part) => part,
    );
    const isShared = (part: string) =>
      partsOf(base.name).includes(part) || (holders.get(part)?.length ?? 0) > (others.length + 1) / 2;
    const markOf = (name: string) => partsOf(name).filter((part) => !isShared(part));
    const siblings = others.map(({ name, path }) => ({ name, path, mark: markOf(name) }));
    const shared = [base.name, ...partsOf(symbol.name).filter(isShared)].join(" ");
    proposals.push({ symbol, base, siblings, shared, mark: markOf(symbol.name) });
  }
  return proposals;
}

/** One proposal for each place in a name at which other names differ from it. */
function byName(symbol: GraphSymbol, others: readonly Omit<Member, "mark">[]): Proposal[] {
  const parts = partsOf(symbol.name);
  const split = others.filter(({ name }) => name !== symbol.name).map((each) => ({ ...each, own: partsOf(each.name) }));
  const slots = [...parts.keys()].flatMap((at) => [1, 2].map((length) => [at, at + length] as const));
  return slots.flatMap(([from, to]) => {
    const [before, mark, after] = [parts.slice(0, from), parts.slice(from, to), parts.slice(to)];
    if (to > parts.length || [...before, ...after].every(isVerb)) return [];
    const siblings = split.flatMap(({ name, path, own }) => {
      const middle = own.slice(from, Math.max(0, own.length - after.length));
      const fits = [...before, ...middle, ...after].join() === own.join();
      return fits && !middle.some((part) => mark.includes(part)) ? [{ name, path, mark: middle }] : [];
    });
    return [{ symbol, mark, siblings, shared: [...before, ...after].join(" ") }];
  });
}

const isMark = (mark: readonly string[]) =>
  mark.length > 0 && mark.length <= most.markWords && !mark.some((word) => isVerb(word) || roleWord.test(word));

/** Types that one chunk names side by side, as the code that registers them does. */
async function byListing(graph: GraphView, listedIn: RankedChunk): Promise<Proposal[]> {
  const named = (await graph.edgesIn(listedIn.chunk)).flatMap(({ kind, target }) =>
    kind !== "imports" && target && isType(target) && isOwnCode(target) ? target : [],
  );
  const types = [...new Map(named.map((type) => [type.id, type])).values()];
  return types.flatMap((type) => byName(type, types)).map((proposal) => ({ ...proposal, listedIn }));
}

async function propose({ snapshot }: FamilyOptions, best: readonly RankedChunk[]): Promise<Proposal[]> {
  const { graph } = snapshot;
  const files = (await snapshot.files()).filter(isOwnCode);
  const filesBeside = memoize((folder: string) =>
    files.filter(({ path }) => posix.dirname(path) === folder).map(({ path }) => ({ name: fileStem(path), path })),
  );
  const proposals: Proposal[] = [];
  for (const [path, chunks] of groupBy(best, ({ chunk }) => chunk.path)) {
    const outline = (await graph.outline(path)).filter(isOwnCode);
    const isShown = (symbol: GraphSymbol) =>
      chunks.some(({ chunk }) => symbol.startLine <= chunk.endLine && chunk.startLine <= symbol.endLine);
    for (const symbol of outline.filter((each) => (isType(each) || isCallable(each)) && isShown(each))) {
      const alike = outline.filter(({ kind }) => kind === symbol.kind);
      const beside = symbol.name === fileStem(path) ? filesBeside(posix.dirname(path)) : [];
      proposals.push(...(isType(symbol) ? await byBase(graph, symbol) : []), ...byName(symbol, [...alike, ...beside]));
    }
  }
  for (const ranked of best.slice(0, most.listingChunks)) proposals.push(...(await byListing(graph, ranked)));
  return proposals
    .map((each) => ({ ...each, siblings: each.siblings.filter(({ mark }) => isMark(mark)) }))
    .filter(({ mark, siblings }) => isMark(mark) && siblings.length > 0);
}

/** Makes a measure of how common a mark's rarest word is. It is rare up to 1. */
async function commonnessMeasure({ snapshot }: FamilyOptions, proposals: readonly Proposal[]) {
  const marks = proposals.flatMap(({ mark, siblings }) => [mark, ...siblings.slice(0, 12).map((each) => each.mark)]);
  const usages = await snapshot.search.wordUsage([...new Set(marks.flat())].join(" ").slice(0, 8000));
  const limit = Math.max(rare.files, rare.share * (await snapshot.files()).filter(isOwnCode).length);
  const counts = new Map(usages.filter(({ word }) => word.length > 1).map(({ word, files }) => [word, files]));
  return (mark: readonly string[]) => Math.min(...mark.map((word) => (counts.get(word) ?? Infinity) / limit));
}

/** The likeliest family among the best chunks, whose scores are their odds beside the first. */
export async function findFamily(options: FamilyOptions, best: readonly RankedChunk[]) {
  const { matcher } = options;
  const proposals = await propose(options, best);
  if (proposals.length === 0) return undefined;
  const commonness = await commonnessMeasure(options, proposals);
  const isRare = (mark: readonly string[]) => commonness(mark) <= 1;
  const oddsOf = (test: (ranked: RankedChunk) => boolean) => best.find(test)?.score ?? 0;
  const scored = proposals.flatMap(({ shared, listedIn, ...family }) => {
    const { symbol, mark } = family;
    const distinct = groupBy(family.siblings, ({ name }) => name);
    const siblings = [...distinct.values()].flatMap((same) => same.slice(0, 1)).filter((each) => isRare(each.mark));
    // Two names that differ in several words are alike by chance.
    const fewest = family.base || [mark, siblings[0]?.mark].every((each) => each?.length === 1) ? 1 : 3;
    if (!isRare(mark) || siblings.length < fewest) return [];
    // A list of siblings is such good evidence that it counts though its chunk ranks lower.
    const own =
      (listedIn && Math.sqrt(listedIn.score)) ??
      oddsOf(({ chunk }) => containsLine(chunk, symbol) || containsLine(symbol, { ...chunk, line: chunk.startLine }));
    const others = siblings.map(({ name, path }) =>
      oddsOf(({ chunk }) => chunk.path === path && [chunk.symbol, chunk.scope, ...chunk.definitions].includes(name)),
    );
    const fit = matcher.name(shared).coverage > 0 ? 1 : matcher.name(symbol.path).coverage > 0 ? shareByPath : 0;
    const isConfirmed = others.some((odds) => odds > 0);
    const size = Math.log2(1 + Math.min(siblings.length, most.countedSiblings));
    const isNamed = matcher.name(mark.join(" ")).coverage > 0;
    const score =
      (own + Math.max(...others) / 2) * size * (fit || (isConfirmed ? shareByPath : 0)) * (isNamed ? 1.1 : 1);
    // The rarer its mark, the fewer files will have it by chance.
    return [{ family: { ...family, siblings }, score: score * (1 - commonness(mark) / 2) }];
  });
  return scored.sort((a, b) => b.score - a.score)[0];
}
