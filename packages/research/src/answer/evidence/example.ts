/**
 * Answers "how do I add X?" by example: the closest thing that exists, and the places that had to know about it.
 *
 * The example is said to have siblings only with evidence. Either they extend the same type, and that family is tied to
 * the question, or their names differ from its own in one word, as `exportAsCsv` and `exportAsJson` do.
 */
import type { TaskOptions } from "@x/common";
import { isWithin } from "@x/common";
import { isTranslation, roleOf, roleOfDocument } from "@x/files/roles";
import type { GraphSymbol, GraphView } from "@x/graph";
import type { Snapshot } from "@x/indexer";
import { isCompound, partsOf, type TextScorer } from "@x/search/internal";
import { containsLine } from "../../document/spans";
import { isCallable } from "./central";
import { codeLines, isImport } from "./code-lines";
import { symbolsOf } from "./edges";
import type { Example, Excerpt } from "./types";

interface ExampleOptions extends TaskOptions {
  snapshot: Pick<Snapshot, "search" | "graph">;
  scorer: TextScorer;
  paths?: readonly string[];
}

const most = { excerpts: 12, subtypes: 200, lines: 200 };
/** A function with siblings is preferred to one without, unless that is this many times as likely to be relevant. */
const familyBonus = 3;

const isType = ({ kind }: GraphSymbol) => kind === "class" || kind === "interface";
const isOwnCode = ({ path }: { path: string }) => roleOf(path) === "source";

/** The other subtypes of a type's base. A base that the question does not describe needs two of them in the evidence. */
async function familyByBase(graph: GraphView, type: GraphSymbol, best: readonly Excerpt[], scorer: TextScorer) {
  for (const { to: base } of await graph.neighbours([type], { direction: "out", kinds: ["implements"] })) {
    const hops = await graph.neighbours([base], { direction: "in", kinds: ["implements"], limit: most.subtypes });
    const siblings = hops.map(({ from }) => from).filter((each) => isOwnCode(each) && each.id !== type.id);
    const isFound = siblings.some((sibling) => best.some((excerpt) => containsLine(excerpt, sibling)));
    if (siblings.length > 0 && (isFound || scorer.name(base.name) > 0)) return { symbol: type, base, siblings };
  }
  return undefined;
}

/** Whether two names differ in just one word, and share one of the question. Another first word is another action. */
function areVariants(a: string, b: string, scorer: TextScorer): boolean {
  const [own, other] = [partsOf(a), partsOf(b)];
  const shared = own.filter((part, at) => part === other[at]);
  return (
    own.length === other.length &&
    shared.length === own.length - 1 &&
    own[0] === other[0] &&
    scorer.name(shared.join(" ")) > 0
  );
}

async function closest({ snapshot: { graph }, scorer }: ExampleOptions, best: readonly Excerpt[]) {
  const choices: (Omit<Example, "places"> & { score: number })[] = [];
  for (const excerpt of best) {
    const type = (await graph.symbolsIn(excerpt)).find(isType);
    const family = type && (await familyByBase(graph, type, best, scorer));
    if (family) choices.push({ ...family, score: familyBonus * excerpt.score });
    const symbol = (await symbolsOf(graph, excerpt)).find(isCallable);
    if (!symbol) continue;
    const siblings = (await graph.outline(symbol.path)).filter(
      ({ kind, name }) => kind === symbol.kind && areVariants(symbol.name, name, scorer),
    );
    choices.push({ symbol, siblings, score: (siblings.length > 0 ? familyBonus : 1) * excerpt.score });
  }
  return choices.sort((a, b) => b.score - a.score)[0];
}

/** The lines that name a symbol. A name of one plain word may mean anything, so there only the graph's edges count. */
async function placesOf({ snapshot, paths, signal }: ExampleOptions, symbol: GraphSymbol): Promise<Example["places"]> {
  const { search, graph } = snapshot;
  const { name } = symbol;
  if (!/^\w+$/.test(name)) return [];
  const edges = isCompound(name) ? undefined : (await graph.references([symbol])).edges;
  const holders = edges ? [...new Set(edges.map(({ path }) => path))] : await search.filesWith([name]);
  const files = holders.filter((path) => isWithin(path, paths) && !isTranslation(path));
  if (files.length === 0) return [];
  const { hits } = await search.regex(`\\b${name}\\b`, { paths: files, limit: most.lines, signal });
  return hits
    .filter((hit) => codeLines(hit).length > 0 || roleOf(hit.path) === "docs")
    .filter((hit) => !isImport(hit.text) && !containsLine(symbol, { path: hit.path, line: hit.startLine }))
    .filter((hit) => edges?.some((edge) => containsLine(hit, edge)) ?? true)
    .map(({ path, startLine, text }) => ({ path, line: startLine, text: text.trim(), role: roleOfDocument({ path }) }));
}

/** The closest example among the best excerpts, or undefined if the graph knows none of them. */
export async function findExample(options: ExampleOptions, excerpts: readonly Excerpt[]): Promise<Example | undefined> {
  const found = await closest(options, excerpts.filter(isOwnCode).slice(0, most.excerpts));
  if (!found) return undefined;
  const { symbol, base, siblings } = found;
  return { symbol, base, siblings, places: await placesOf(options, symbol) };
}
