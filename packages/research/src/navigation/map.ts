// The repository at a glance: its languages, entry points, modules and most used symbols.
import type { TaskOptions } from "@x/common";
import { roleOf } from "@x/files/roles";
import type { IndexedFile, Snapshot } from "@x/indexer";
import { frontEnds, wiredEntryPoints } from "./application";
import { type EntryPoint, entryPoints, isAside } from "./entry-points";
import { countLines, type LanguageShare, languageShares } from "./languages";
import { type Module, modulesOf } from "./modules";
import { placeOf } from "./results";
import type { SymbolPlace } from "./types";

/** The most used symbols are looked for in this many of the most used files. */
const FILES_RANKED = 150;
/** A long list of programs must not push an application's routes and front end out of the map. */
const LEADING_PROGRAMS = 3;

/** A catalogue of messages, or a file of a folder of translations that is data or is named after a locale. */
const translation =
  /\.(po|pot|xlf|xliff|arb|ftl)$|(^|\/)(locales?|i18n|l10n|langs?|translations?)\/(.*\.(json|ya?ml|toml|properties|xml|resx)$|(.*\/)?[a-z]{2}([-_][A-Za-z]{2,4})?[./])/;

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
  const written = files.filter(({ path }) => !translation.test(path));
  const programs = await entryPoints(snapshot, task);
  const application = [...(await wiredEntryPoints(snapshot)), ...(await frontEnds(snapshot))];
  const graphed = written.filter(({ path }) => links.has(path));
  const own = graphed.filter(({ path }) => roleOf(path) === "source");
  const source = own.length > 0 ? own : graphed;
  const lists: Lists = {
    languages: languageShares(written),
    entryPoints: programs.toSpliced(
      Math.min(LEADING_PROGRAMS, programs.filter((one) => !isAside(one)).length),
      0,
      ...application,
    ),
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
