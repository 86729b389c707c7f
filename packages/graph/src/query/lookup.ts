import type { LanguageProfile, Registry } from "../profile/profile";
import type { ResolvedEdge, ResolvedFile } from "../resolved";
import { keyOf } from "../store/keys";
import type { EdgeQuery, FileDoubts, FileName, FoundEdge, FoundSymbol, GraphStore } from "../store/types";
import type { EdgeKind, GraphEdge, GraphSymbol } from "../types";

/** A stored edge with the file in which it is written. */
export interface EdgeSite {
  file: { path: string };
  edge: ResolvedEdge;
}

export const idsOf = (symbols: readonly GraphSymbol[]) => symbols.map(({ id }) => id);

export function sitesIn(files: readonly FileDoubts[], test: (edge: ResolvedEdge, file: FileName) => boolean) {
  const sites: EdgeSite[] = [];
  for (const file of files) for (const edge of file.edges) if (test(edge, file)) sites.push({ file, edge });
  return sites;
}

/** Puts the sites in the order in which the symbols name their files. Those of any other file come last. */
export function inOrderOfFiles<Site extends EdgeSite>(sites: readonly Site[], symbols: readonly GraphSymbol[]): Site[] {
  const ranks = new Map([...new Set(symbols.map(({ path }) => path))].map((path, rank) => [path, rank]));
  const rankOf = ({ file }: Site) => ranks.get(file.path) ?? ranks.size;
  return sites.toSorted((a, b) => rankOf(a) - rankOf(b));
}

/** Each site once, though it was found for several of its ends. */
export const distinctSites = (found: readonly FoundEdge[]): FoundEdge[] =>
  found.filter(({ file, position }, at) => found[at - 1]?.position !== position || found[at - 1]?.file !== file);

/** Batches that grow, so that a search which stops early reads little. */
export function* growingBatches(paths: readonly string[]): Generator<string[]> {
  for (let start = 0, size = 8; start < paths.length; start += size, size = Math.min(size * 2, 256)) {
    yield paths.slice(start, start + size);
  }
}

/** The symbols that have been read, and the languages of their files. It holds for one generation. */
export interface SymbolCache {
  symbols: Map<number, GraphSymbol>;
  languages: Map<string, string>;
  /** The files whose every symbol is in `symbols`. */
  wholeFiles: Set<string>;
}

export const emptySymbolCache = (): SymbolCache => ({
  symbols: new Map(),
  languages: new Map(),
  wholeFiles: new Set(),
});

/** Reads a store, and remembers the symbols that it has seen, so that ids can be turned into places. */
export class Lookup {
  readonly #symbols: SymbolCache["symbols"];
  readonly #languages: SymbolCache["languages"];
  readonly #wholeFiles: SymbolCache["wholeFiles"];
  /** The queries that are about to be sent together. */
  #waiting: { queries: EdgeQuery[]; results: Promise<FoundEdge[][]> } | undefined;

  constructor(
    readonly store: GraphStore,
    readonly profiles: Registry,
    { symbols, languages, wholeFiles }: SymbolCache,
  ) {
    this.#symbols = symbols;
    this.#languages = languages;
    this.#wholeFiles = wholeFiles;
  }

  /**
   * The resolved edges at one end of some symbols. The symbols at their other ends are then known to `symbol`. Calls
   * that are made with no `await` between them share one statement, which is how a level of a walk takes only one.
   */
  async edgesAt(query: EdgeQuery): Promise<FoundEdge[]> {
    if (query.ids.length === 0 || query.kinds.length === 0) return [];
    this.#waiting ??= { queries: [], results: Promise.resolve().then(() => this.#sendWaiting()) };
    const { queries, results } = this.#waiting;
    const at = queries.push(query) - 1;
    return (await results)[at] ?? [];
  }

  async #sendWaiting(): Promise<FoundEdge[][]> {
    const queries = this.#waiting?.queries ?? [];
    this.#waiting = undefined;
    const { edges, symbols } = await this.store.edges(queries);
    this.#remember(symbols);
    return edges;
  }

  /** The resolved sites that land on the symbols, or on a prototype of one, by path. */
  async sitesTo(ids: Iterable<number>, kinds: readonly EdgeKind[]): Promise<EdgeSite[]> {
    return distinctSites(await this.edgesAt({ end: "target", ids: [...ids], kinds }));
  }

  /** The resolved edges that leave the symbols, and are written in their files. */
  async edgesFrom(symbols: readonly GraphSymbol[], kinds: readonly EdgeKind[]): Promise<FoundEdge[]> {
    const paths = new Set(symbols.map(({ path }) => path));
    const found = await this.edgesAt({ end: "source", ids: idsOf(symbols), kinds });
    return inOrderOfFiles(
      found.filter(({ file }) => paths.has(file.path)),
      symbols,
    );
  }

  #remember(found: readonly FoundSymbol[]): GraphSymbol[] {
    return found.map(({ symbol, language }) => {
      this.#symbols.set(symbol.id, symbol);
      this.#languages.set(symbol.path, language);
      return symbol;
    });
  }

  async read(paths: readonly string[]): Promise<ResolvedFile[]> {
    const files = await this.store.read(paths);
    for (const { path, language, symbols } of files) {
      if (this.#wholeFiles.has(path)) continue;
      this.#wholeFiles.add(path);
      this.#languages.set(path, language);
      for (const symbol of symbols) this.#symbols.set(symbol.id, symbol);
    }
    return files;
  }

  async file(path: string): Promise<ResolvedFile | undefined> {
    return (await this.read([path]))[0];
  }

  filesOf(symbols: readonly GraphSymbol[]): Promise<ResolvedFile[]> {
    return this.read([...new Set(symbols.map(({ path }) => path))]);
  }

  async *batches(paths: readonly string[]): AsyncGenerator<ResolvedFile[]> {
    for (const batch of growingBatches(paths)) yield await this.read(batch);
  }

  /** The sites that pass the test, in the files that hold any of the keys. */
  async sitesWith(keys: readonly number[], test: (edge: ResolvedEdge) => boolean): Promise<EdgeSite[]> {
    const sites: EdgeSite[][] = [];
    for await (const files of this.batches(await this.store.pathsWith(keys))) sites.push(sitesIn(files, test));
    return sites.flat();
  }

  /** The doubts of the files that have any of the names in doubt. They may include sites with other names. */
  async doubtsNamed(names: readonly string[]): Promise<FileDoubts[]> {
    const paths = await this.store.pathsWith(names.map(keyOf.doubt));
    return paths.length > 0 ? this.store.doubts(paths, names) : [];
  }

  async symbolsNamed(names: readonly string[]): Promise<GraphSymbol[]> {
    return names.length > 0 ? this.#remember(await this.store.symbolsNamed(names)) : [];
  }

  /** Reads these symbols, so that `symbol` and `symbols` can return them. */
  async load(ids: Iterable<number | undefined>): Promise<void> {
    const unknown = new Set<number>();
    for (const id of ids) if (id !== undefined && !this.#symbols.has(id)) unknown.add(id);
    if (unknown.size > 0) this.#remember(await this.store.symbolsWithIds([...unknown]));
  }

  loadEnds(sites: readonly EdgeSite[]): Promise<void> {
    return this.load(sites.flatMap(({ edge }) => [edge.source, edge.target, ...(edge.candidates ?? [])]));
  }

  symbol(id: number | undefined): GraphSymbol | undefined {
    return id === undefined ? undefined : this.#symbols.get(id);
  }

  symbols(ids: Iterable<number | undefined>): GraphSymbol[] {
    return [...ids].flatMap((id) => this.symbol(id) ?? []);
  }

  /** The profile of the language of a file, or of a symbol's file. The file or the symbol must have been read. */
  profileOf({ path }: { path: string }): LanguageProfile | undefined {
    return this.profiles.named(this.#languages.get(path));
  }

  /** The sites as callers see them, with symbols in place of ids. */
  async edges(sites: readonly EdgeSite[]): Promise<GraphEdge[]> {
    await this.loadEnds(sites);
    return sites.flatMap(({ file, edge }) => {
      const [source, target] = [this.symbol(edge.source), this.symbol(edge.target)];
      if (!source) return [];
      const joined: GraphEdge = {
        kind: edge.kind,
        state: edge.state,
        path: file.path,
        line: edge.line,
        name: edge.name,
        source,
      };
      if (target) joined.target = target;
      if (edge.candidates?.length) joined.candidates = this.symbols(edge.candidates);
      if (edge.asValue) joined.asValue = true;
      if (edge.via) joined.via = edge.via;
      return joined;
    });
  }
}
