import { formatCount, plural, someOf } from "@x/common";
import { roleOf } from "@x/files/roles";
import type { IndexedFile, Snapshot } from "@x/indexer";
import { loadTokenCounter } from "@x/providers";
import type * as z from "zod";
import type { mapInput } from "../commands/navigate/operations";
import { at, paragraphs, section } from "../commands/navigate/render";
import type { Implementation } from "../commands/operation";
import { drawn } from "../document/diagram";
import { type Module, modulesOf } from "./modules";
import { placeOf } from "./present";
import { type EntryPoint, entryPoints, languagesOf } from "./project";
import type { SymbolPlace } from "./types";

const TOKENS_PER_MODULE = 70;
const USES_SHOWN = 4;
const FILES_RANKED = 150;

export interface Lists {
  languages: ReturnType<typeof languagesOf>;
  entryPoints: EntryPoint[];
  modules: Module[];
  /** Each with the number of files that use it. */
  symbols: (SymbolPlace & { kind: string; files: number })[];
}

export interface RepositoryMap extends Lists {
  files: number;
  lines: number;
  /** How long the lists were before they were cut to the budget. */
  counts: Record<keyof Lists, number>;
  diagram?: string;
}

async function mostUsed({ graph }: Snapshot, source: readonly IndexedFile[]): Promise<Lists["symbols"]> {
  const usage = await graph.fileUsage();
  const paths = source.map(({ path }) => path).sort((a, b) => (usage.get(b) ?? 0) - (usage.get(a) ?? 0));
  return (await graph.symbolUsage(paths.slice(0, FILES_RANKED)))
    .filter(
      ({ symbol: { kind, test }, files }) =>
        files > 1 && !test && !["field", "variable", "module", "constructor"].includes(kind),
    )
    .map(({ symbol, files }) => ({ ...placeOf(symbol), kind: symbol.kind, files }));
}

async function survey(snapshot: Snapshot, tokens: number): Promise<RepositoryMap> {
  const [files, links] = [await snapshot.files(), await snapshot.graph.fileLinks()];
  const graphed = files.filter(({ path }) => links.has(path));
  const own = graphed.filter(({ path }) => roleOf(path) === "source");
  const source = own.length > 0 ? own : graphed;
  const lists: Lists = {
    languages: languagesOf(files),
    entryPoints: await entryPoints(snapshot),
    modules: modulesOf(source, links, Math.ceil(tokens / TOKENS_PER_MODULE)),
    symbols: await mostUsed(snapshot, source),
  };
  const counts = {
    languages: lists.languages.length,
    entryPoints: lists.entryPoints.length,
    modules: lists.modules.length,
    symbols: lists.symbols.length,
  };
  return { files: files.length, lines: files.reduce((sum, { lines }) => sum + lines, 0), ...lists, counts };
}

const cut = (map: RepositoryMap, size: number): RepositoryMap => ({
  ...map,
  languages: map.languages.slice(0, Math.min(size, 6)),
  entryPoints: map.entryPoints.slice(0, Math.ceil(size / 2)),
  modules: map.modules.slice(0, size),
  symbols: map.symbols.slice(0, size),
});

/** The shortest end of a path that no other module shares. Only a neighbour of `user` goes by its last part alone. */
function shortName(path: string, user: string, all: readonly string[]): string {
  const isNear = path.endsWith("/") || user.startsWith(path.replace(/[^/]*$/, ""));
  const ends = [...path.matchAll(/(?<=^|\/)[^/]/g)].map(({ index }) => path.slice(index)).reverse();
  return (
    ends.slice(isNear ? 0 : 1).find((end) => !all.some((other) => other !== path && `/${other}`.endsWith(`/${end}`))) ??
    path
  );
}

function render({ files, lines, languages, entryPoints: entries, modules, symbols, counts }: RepositoryMap): string {
  const part = (shown: number, total: number) => (total > shown ? ` (${shown} of ${total})` : "");
  const shares = languages.map((each) => `${each.language} ${formatCount(each.lines)}`);
  const named = [...new Set(modules.flatMap(({ path, uses }) => [path, ...uses]))];
  const moduleRow = ({ path, lines: size, uses }: Module) => [
    path,
    plural(size, "line"),
    uses.length > 0
      ? `uses ${someOf(
          uses.map((used) => shortName(used, path, named)),
          USES_SHOWN,
        )}`
      : "",
  ];
  return paragraphs(
    `${plural(files, "file")}, ${plural(lines, "line")}${files > 0 ? `: ${someOf(shares, shares.length, counts.languages)}` : ""}.`,
    section(
      `Entry points${part(entries.length, counts.entryPoints)}:`,
      entries.map((entry) => [at(entry), entry.label]),
    ),
    section(`Main modules${part(modules.length, counts.modules)}:`, modules.map(moduleRow)),
    section(
      "Most used symbols:",
      symbols.map((symbol) => [at(symbol), symbol.qualifiedName, `in ${plural(symbol.files, "file")}`]),
    ),
  );
}

export const map: Implementation<z.output<typeof mapInput>, RepositoryMap> = {
  async run(context, { tokens, format }) {
    const [whole, countTokens] = await Promise.all([
      context.read((snapshot) => survey(snapshot, tokens)),
      loadTokenCounter(),
    ]);
    let size = Math.ceil(tokens / 25);
    while (size > 0 && countTokens(render(cut(whole, size))) > tokens) size -= Math.ceil(size / 20);
    const fitted = cut(whole, size);
    const shown = new Set(fitted.modules.map(({ path }) => path));
    const arrows = fitted.modules.flatMap(({ path, uses }) =>
      uses
        .filter((used) => shown.has(used))
        .slice(0, USES_SHOWN)
        .map((used) => ({ from: path, to: used })),
    );
    return { ...fitted, ...drawn(format, arrows) };
  },
  render: (result) => result.diagram ?? render(result),
};
