import { roleOf } from "@x/files/roles";
import type { GraphSymbol, GraphView } from "@x/graph";
import { partsOf } from "@x/search/internal";
import { cite, clip, code, item, lineAt, plural, text } from "../../document/spans";
import type { Span } from "../../document/types";
import { isCallable } from "../evidence/central";
import { symbolsOf } from "../evidence/edges";
import { asksToAdd } from "../evidence/question";
import { listOf, named } from "./findings";
import type { BriefInput, Entry } from "./types";

const consideredChunks = 12;
const registering = new Set(["register", "add", "use", "install", "mount", "plugin", "hook", "extend", "set", "with"]);

const placed = (symbol: GraphSymbol): Span[] => [
  code(clip(symbol.qualifiedName, 70)),
  text(" ("),
  cite(lineAt(symbol)),
  text(")"),
];

/** The first type that several others extend, among the best chunks' own types and their bases. */
async function extensionPoint(graph: GraphView, chunks: BriefInput["chunks"]) {
  const isType = ({ kind }: GraphSymbol) => kind === "class" || kind === "interface";
  for (const chunk of chunks.filter(({ path }) => roleOf(path) === "source").slice(0, consideredChunks / 2)) {
    const types = (await graph.symbolsIn(chunk)).filter(isType).slice(0, 2);
    const bases = await graph.neighbours(types, { direction: "out", kinds: ["implements"] });
    for (const base of [...types, ...bases.map(({ to }) => to)]) {
      const hops = await graph.neighbours([base], { direction: "in", kinds: ["implements"], limit: 200 });
      const kinds = hops.map(({ from }) => from).filter(({ path }) => roleOf(path) === "source");
      if (kinds.length >= 2) return { base, kinds };
    }
  }
  return undefined;
}

async function registrars({ snapshot, chunks }: BriefInput): Promise<GraphSymbol[]> {
  const own = chunks.filter(({ path }) => roleOf(path) === "source").slice(0, consideredChunks);
  const symbols = (await Promise.all(own.map((chunk) => symbolsOf(snapshot.graph, chunk)))).flat();
  const registers = (symbol: GraphSymbol) => isCallable(symbol) && registering.has(partsOf(symbol.name)[0] ?? "");
  return [...new Map(symbols.filter(registers).map((symbol) => [symbol.id, symbol])).values()].slice(0, 2);
}

/** For "how do I add X?": what would have to be true for it to need no new code, and what does most of it already. */
export async function reuse(input: BriefInput): Promise<Entry[]> {
  const { snapshot, report, chunks } = input;
  const own = chunks.filter(({ path }) => roleOf(path) === "source");
  const closest = own.find(({ symbol, kind }) => symbol && kind !== "type") ?? own[0];
  if (!closest || !asksToAdd(report.question)) return [];
  const parameters = (closest.parameters ?? []).filter((name) => !/^(self|cls|this)$/.test(name)).slice(0, 6);
  const settings = parameters.length > 0 ? [text(", as it is or through its parameters "), ...listOf(parameters)] : [];
  const lines = [
    [
      text("No new code is needed if "),
      ...named(closest),
      text(", the closest that exists, can do it"),
      ...settings,
      text("."),
    ],
  ];
  for (const symbol of await registrars(input))
    lines.push([text("Or if a call of "), ...placed(symbol), text(" is enough.")]);
  const point = await extensionPoint(snapshot.graph, chunks);
  if (point) {
    const rankOf = ({ path, name }: GraphSymbol) => {
      const rank = own.findIndex((chunk) => chunk.path === path && [chunk.symbol, chunk.scope].includes(name));
      return rank === -1 ? own.length : rank;
    };
    const [nearest = point.base] = point.kinds.toSorted((a, b) => rankOf(a) - rankOf(b));
    const count = plural(point.kinds.length, "direct implementation");
    lines.push([
      text("Otherwise extend "),
      ...placed(point.base),
      text(`, which has ${count}. Start from `),
      ...placed(nearest),
      text("."),
    ]);
  }
  return lines.map((spans, at) => ({
    section: "Before you add code",
    priority: at === 0 ? "essential" : "useful",
    blocks: [item(...spans)],
  }));
}
