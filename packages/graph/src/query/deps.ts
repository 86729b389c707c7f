/** Answers which files a file or a folder uses, and which use it. */
import { CairnError, compareText } from "@x/common";
import { baseNameOf } from "../facts/occurrences/model";
import type { ResolvedEdge } from "../resolved";
import { isUnplacedImport, isUnsettled, keyOf } from "../store/keys";
import { isLink, useKinds } from "../store/summary";
import type { CoverageGap, Dependency, DepsAnswer, GraphSymbol } from "../types";
import { coverageOf, gapsAt } from "./gaps";
import { type EdgeSite, type Lookup, sitesIn } from "./lookup";
import { fileGaps, type OccurrenceTest, occurrenceGaps } from "./occurrences";
import { listLanguages } from "./spelling";
import { subjectsOf } from "./subjects";
import { unresolvedLanguageGaps } from "./unnamed";

const isImport = ({ kind }: ResolvedEdge) => kind === "imports" || kind === "reexports";

/** Counts edges by the file on the far side. */
class Tally {
  readonly #files = new Map<string, Dependency>();

  add(path: string, { file, edge }: EdgeSite, target: GraphSymbol | undefined): void {
    const site = { path: file.path, line: edge.line, name: edge.name };
    const dependency = this.#files.get(path) ?? { path, edges: 0, names: [], site };
    this.#files.set(path, dependency);
    dependency.edges++;
    if (target && target.kind !== "file" && !dependency.names.includes(target.name)) dependency.names.push(target.name);
  }

  list(): Dependency[] {
    return [...this.#files.values()].sort((a, b) => b.edges - a.edges || compareText(a.path, b.path));
  }
}

async function pathsUnder(lookup: Lookup, path: string): Promise<string[]> {
  if (await lookup.file(path)) return [path];
  const folder = path === "" || path === "." ? "" : path.replace(/\/?$/, "/");
  const paths = (await lookup.store.paths()).filter((known) => known.startsWith(folder));
  if (paths.length > 0) return paths;
  throw new CairnError("not_found", `The graph has no file at "${path}". Give a source file or folder.`, {
    value: path,
    advice: listLanguages,
  });
}

async function outgoing(lookup: Lookup, inside: ReadonlySet<string>) {
  const tally = new Tally();
  const external = new Set<string>();
  let gaps: CoverageGap[] = [];
  for await (const files of lookup.batches([...inside])) {
    const links = sitesIn(files, isLink);
    await lookup.load(links.map(({ edge }) => edge.target));
    gaps.push(
      ...unresolvedLanguageGaps(
        lookup,
        files.flatMap(({ symbols }) => symbols.slice(0, 1)),
      ),
    );
    for (const site of links) {
      const target = lookup.symbol(site.edge.target);
      if (target && !inside.has(target.path)) tally.add(target.path, site, target);
    }
    const imports = sitesIn(files, isImport);
    for (const { edge } of imports) if (edge.state === "external") external.add(edge.module ?? edge.name);
    gaps = gaps.concat(
      await gapsAt(
        lookup,
        imports.filter(({ edge }) => isUnsettled(edge)),
      ),
    );
  }
  return { list: tally.list(), external: [...external].sort(), gaps };
}

async function incoming(lookup: Lookup, inside: ReadonlySet<string>) {
  const symbols = (await lookup.read([...inside])).flatMap((file) => file.symbols);
  const ids = symbols.map(({ id }) => id);
  const own = new Set(ids);
  const tally = new Tally();
  const uses = await lookup.edgesAt({ end: "target", ids, kinds: [...useKinds, "implements"], exceptIn: [...inside] });
  for (const site of uses) {
    if (site.to === site.edge.target && isLink(site.edge)) tally.add(site.file.path, site, lookup.symbol(site.to));
  }
  const doubts = await lookup.sitesWith(
    ids.map(keyOf.candidate),
    (edge) => isUnsettled(edge) && edge.doubt === "several" && !!edge.candidates?.some((id) => own.has(id)),
  );
  const list = tally.list();
  const known = new Set(list.map(({ path }) => path));
  const isNew = (path: string) => !known.has(path) && !inside.has(path);
  // A file that has no graph uses this one by naming what it declares, and a setting does so by a dotted path.
  const tiesFiles: OccurrenceTest = ({ origin, qualifier }, path) =>
    isNew(path) && (origin === "string" || origin === "config" ? qualifier !== "" : origin !== "code");
  const topLevel = symbols.filter(({ name, qualifiedName, kind }) => name === qualifiedName && kind !== "module");
  const named = await occurrenceGaps(lookup, await subjectsOf(lookup, topLevel), tiesFiles, 100);
  const names = new Set(topLevel.flatMap(({ name, kind }) => (kind === "file" ? baseNameOf(name) : name)));
  const unplaced = sitesIn(
    await lookup.doubtsNamed([...names]),
    (edge) => isUnplacedImport(edge) && names.has(edge.name),
  );
  const sites = [...doubts, ...unplaced].filter(({ file }) => isNew(file.path));
  const byPath = await fileGaps(lookup, [...inside], (_, path) => isNew(path));
  return {
    list,
    gaps: [
      ...(await gapsAt(lookup, sites)),
      ...named.gaps,
      ...byPath,
      ...unresolvedLanguageGaps(
        lookup,
        symbols.filter(({ kind }) => kind === "file"),
      ),
    ],
    stop: named.stop,
  };
}

/** A call on a receiver of unknown type ties a file to no other, so it is neither a dependency nor a gap. */
export async function deps(
  lookup: Lookup,
  path: string,
  direction: "in" | "out" | "both" = "both",
): Promise<DepsAnswer> {
  const inside = new Set(await pathsUnder(lookup, path));
  const uses = direction === "in" ? undefined : await outgoing(lookup, inside);
  const users = direction === "out" ? undefined : await incoming(lookup, inside);
  return {
    path,
    files: inside.size,
    dependencies: uses?.list ?? [],
    dependents: users?.list ?? [],
    external: uses?.external ?? [],
    coverage: coverageOf([...(uses?.gaps ?? []), ...(users?.gaps ?? [])], users?.stop),
  };
}
