import type { LanguageProfile, Registry } from "../profile/profile";
import type { ResolvedEdge, ResolvedFile } from "../resolved";
import { keyOf } from "../store/keys";
import type { GraphStore } from "../store/types";
import type { GraphEdge, GraphSymbol } from "../types";

/** A stored edge with the file in which it is written. */
export interface EdgeSite {
  file: ResolvedFile;
  edge: ResolvedEdge;
}

export const idsOf = (symbols: readonly GraphSymbol[]) => symbols.map(({ id }) => id);

export function sitesIn(files: readonly ResolvedFile[], test: (edge: ResolvedEdge, file: ResolvedFile) => boolean) {
  const sites: EdgeSite[] = [];
  for (const file of files) for (const edge of file.edges) if (test(edge, file)) sites.push({ file, edge });
  return sites;
}

/** The symbols and the languages of the files that have been read. It holds for one generation. */
export interface SymbolCache {
  symbols: Map<number, GraphSymbol>;
  languages: Map<string, string>;
}

export const emptySymbolCache = (): SymbolCache => ({ symbols: new Map(), languages: new Map() });

/** Reads a store, and remembers the symbols that it has seen, so that ids can be turned into places. */
export class Lookup {
  readonly #symbols: SymbolCache["symbols"];
  readonly #languages: SymbolCache["languages"];

  constructor(
    readonly store: GraphStore,
    readonly profiles: Registry,
    { symbols, languages }: SymbolCache,
  ) {
    this.#symbols = symbols;
    this.#languages = languages;
  }

  async read(paths: readonly string[]): Promise<ResolvedFile[]> {
    const files = await this.store.read(paths);
    for (const { path, language, symbols } of files) {
      if (this.#languages.has(path)) continue;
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

  /** In batches that grow, so that a walk which stops early reads little. */
  async *batches(paths: readonly string[]): AsyncGenerator<ResolvedFile[]> {
    for (let start = 0, size = 8; start < paths.length; start += size, size = Math.min(size * 2, 256)) {
      yield await this.read(paths.slice(start, start + size));
    }
  }

  async *filesWith(keys: readonly number[]): AsyncGenerator<ResolvedFile[]> {
    yield* this.batches(await this.store.pathsWith(keys));
  }

  async sitesWith(keys: readonly number[], test: (edge: ResolvedEdge) => boolean): Promise<EdgeSite[]> {
    const sites: EdgeSite[][] = [];
    for await (const files of this.filesWith(keys)) sites.push(sitesIn(files, test));
    return sites.flat();
  }

  async symbolsNamed(names: readonly string[]): Promise<GraphSymbol[]> {
    const wanted = new Set(names);
    const found: GraphSymbol[] = [];
    for await (const files of this.filesWith(names.map(keyOf.name))) {
      for (const { symbols } of files) for (const symbol of symbols) if (wanted.has(symbol.name)) found.push(symbol);
    }
    return found;
  }

  /** Reads the files that declare these symbols, so that `symbol` and `symbols` can return them. */
  async load(ids: Iterable<number | undefined>): Promise<void> {
    const keys = new Set<number>();
    for (const id of ids) if (id !== undefined && !this.#symbols.has(id)) keys.add(keyOf.symbol(id));
    await this.read(await this.store.pathsWith([...keys]));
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

  /** The profile of the language of a file, or of a symbol's file. The file must have been read. */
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
