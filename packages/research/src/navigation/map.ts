// The repository at a glance: its languages, entry points, modules and most used symbols.
import type { TaskOptions } from "@x/common";
import { roleOf } from "@x/files/roles";
import type { IndexedFile, Snapshot } from "@x/indexer";
import { type EntryPoint, entryPoints } from "./entry-points";
import { countLines, type LanguageShare, languageShares } from "./languages";
import { type Module, modulesOf } from "./modules";
import { placeOf } from "./results";
import type { SymbolPlace } from "./types";

/** The most used symbols are looked for in this many of the most used files. */
const FILES_RANKED = 150;

export interface Lists {
  languages: LanguageShare[];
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

/** `moduleCount` is roughly how many modules to divide the source into. */
export async function mapRepository(
  snapshot: Snapshot,
  { moduleCount, ...task }: TaskOptions & { moduleCount: number },
): Promise<RepositoryMap> {
  const [files, links] = [await snapshot.files(), await snapshot.graph.fileLinks()];
  const graphed = files.filter(({ path }) => links.has(path));
  const own = graphed.filter(({ path }) => roleOf(path) === "source");
  const source = own.length > 0 ? own : graphed;
  const lists: Lists = {
    languages: languageShares(files),
    entryPoints: await entryPoints(snapshot, task),
    modules: modulesOf(source, links, moduleCount),
    symbols: await mostUsed(snapshot, source),
  };
  const counts = {
    languages: lists.languages.length,
    entryPoints: lists.entryPoints.length,
    modules: lists.modules.length,
    symbols: lists.symbols.length,
  };
  return { files: files.length, lines: countLines(files), ...lists, counts };
}
