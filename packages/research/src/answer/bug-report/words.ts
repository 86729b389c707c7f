// What a report speaks of: its weighted words, and the symbols and files that it names.
import { groupBy, linesPattern } from "@x/common";
import { roleOf } from "@x/files/roles";
import type { GraphSymbol, GraphView } from "@x/graph";
import type { SearchView } from "@x/search";
import {
  contentWords,
  frequenciesOf,
  idf,
  isCompound,
  partsOf,
  type QueryWord,
  queryTermsOf,
} from "@x/search/internal";
import type { BugReport, LineKind } from "./parse";

/** How much one mention counts for. People choose the words of a title with most care. */
const mentionWeights: Record<LineKind | "title", number> = { title: 3, prose: 1, error: 1, output: 0.4, frame: 0.1 };
/** A word that is mentioned this often has half of the greatest weight. */
const saturation = 2;
const most = { lookedUp: 500, words: 60, names: 40, definitions: 6 };

const address = /\bhttps?:\/\/\S+|\b0x[\da-f]+\b|\b[\da-f]{12,}\b/gi;

/** Sums the weights of the mentions of whatever `find` picks out of each line, and returns the heaviest first. */
function countMentions({ title, lines }: BugReport, find: (text: string, isCode: boolean) => string[]) {
  const counts = new Map<string, number>();
  for (const { text, kind } of [{ text: title, kind: "title" as const }, ...lines]) {
    for (const found of new Set(find(text.replace(address, " "), kind === "output"))) {
      counts.set(found, (counts.get(found) ?? 0) + mentionWeights[kind]);
    }
  }
  return [...counts].sort((a, b) => b[1] - a[1]);
}

const saturated = (mentions: number) => mentions / (mentions + saturation);

/** The words that tell most, heaviest first. Those that the repository lacks are simply left out. */
export async function weighWords(search: SearchView, report: BugReport): Promise<QueryWord[]> {
  const withParts = (word: string) => (isCompound(word) ? [word, ...partsOf(word)] : [word.toLowerCase()]);
  const mentions = new Map(
    countMentions(report, (text) =>
      contentWords(text)
        .flatMap(withParts)
        .filter((word) => /^\D.{1,60}$/.test(word)),
    ).slice(0, most.lookedUp),
  );
  const { chunks: all } = await search.counts();
  const present = [...(await frequenciesOf(search, [...mentions.keys()]))].filter(([, chunks]) => chunks > 0);
  const words = [...groupBy(present, ([word]) => queryTermsOf(word).at(-1) ?? word)].map(([term, forms]) => {
    const [word = term, chunks = 0] = forms[0] ?? [];
    const count = forms.reduce((sum, [form]) => sum + (mentions.get(form) ?? 0), 0);
    return { word, term, chunks, weight: idf(chunks, all) * saturated(count), isName: false, isPart: false };
  });
  return words.sort((a, b) => b.weight - a.weight).slice(0, most.words);
}

/** The names in a line that are written as code: in back-ticks, called, dotted, or spelled like an identifier. */
function namesIn(text: string, isCode: boolean): string[] {
  return [...text.matchAll(/[A-Za-z_]\w*(?:(?:\.|::|->|#)[A-Za-z_]\w*)*/g)].flatMap(({ 0: written, index }) => {
    const parts = written.split(/\.|::|->|#/);
    const isMarked = /[`@]/.test(text[index - 1] ?? "") || /[`(]/.test(text[index + written.length] ?? "");
    const isCapitalised = /^[A-Z][a-z]/.test(written) && (isCode || /[a-z,] $/.test(text.slice(0, index)));
    if (parts.length > 1)
      return [parts.slice(-2).join("."), ...parts.slice(0, -1).filter((part) => /[A-Z]/.test(part))];
    return isMarked || isCapitalised || isCompound(written) ? [written] : [];
  });
}

/** The definitions of the names in a report. A name that has several shares its strength among them. */
export async function namedSymbols(graph: GraphView, report: BugReport) {
  const lastPart = (name: string) => name.slice(name.lastIndexOf(".") + 1);
  const mentions = countMentions(report, namesIn).slice(0, most.lookedUp);
  const defined = await graph.definedNames(mentions.map(([name]) => lastPart(name)));
  const named: { symbol: GraphSymbol; strength: number }[] = [];
  for (const [name, count] of mentions.filter(([each]) => defined.has(lastPart(each))).slice(0, most.names)) {
    const exact = await graph.find(name);
    const all = exact.length > 0 ? exact : await graph.find(lastPart(name));
    const symbols = all.filter(({ path, test, kind }) => roleOf(path) === "source" && !test && kind !== "file");
    if (symbols.length > most.definitions) continue;
    named.push(...symbols.map((symbol) => ({ symbol, strength: saturated(count) / symbols.length })));
  }
  return named;
}

const writtenPath = new RegExp(String.raw`(?<![\w./\\-])([\w./\\-]*\w[./\\]\w+)(?:${linesPattern})?`, "g");

/** The files that a report names outside its traces: by a path, by a link, or as a module such as `shop.cart`. */
export function namedFiles({ lines }: BugReport, paths: readonly string[]): { path: string; line?: number }[] {
  const withoutExtension = (path: string) => path.replace(/\.\w+$/, "");
  const byStem = groupBy(paths, (path) => withoutExtension(path).split("/").at(-1));
  const written = lines.filter(({ kind }) => kind !== "frame").flatMap(({ text }) => [...text.matchAll(writtenPath)]);
  return written.flatMap(([, spelling = "", line]) => {
    const asPath = `/${spelling.replaceAll("\\", "/")}`;
    const asModule = `/${spelling.replaceAll(".", "/")}/`;
    const matches = [...new Set(spelling.split(/[./\\]/))]
      .flatMap((part) => byStem.get(part) ?? [])
      .filter((path) => {
        const module = `/${withoutExtension(path).split("/").slice(-2).join("/")}/`;
        return (
          asPath.endsWith(`/${path}`) ||
          `/${path}`.endsWith(asPath) ||
          (path.includes("/") && asModule.includes(module))
        );
      });
    return matches.length === 1 ? matches.map((path) => ({ path, line: line ? Number(line) : undefined })) : [];
  });
}
