import type { Graph, GraphOptions, LoadOptions, SourceFile } from "../standalone/types";

/** Loaded on first use, so that a host that only walks its own edges pays for no parser. */
async function loadEngine() {
  const [{ buildWith, loadWith }, { languages }, { frameworks }] = await Promise.all([
    import("../standalone/graph"),
    import("../languages"),
    import("../frameworks"),
  ]);
  return { buildWith, loadWith, rules: { languages, frameworks } };
}

/**
 * Builds the graph of some source files in memory, with no database. Pass their manifests too (`tsconfig.json`,
 * `package.json`, `go.mod`, `Cargo.toml`), since those decide how imports resolve. Pass templates, configuration and
 * files of other languages as well: a name in one of them is reported as a gap.
 */
export async function buildGraph(sources: Iterable<SourceFile>, options: GraphOptions = {}): Promise<Graph> {
  const { buildWith, rules } = await loadEngine();
  return buildWith(rules, sources, options);
}

/** Opens what `graph.save()` gave, in this version or an earlier one. `root` is for files that have moved since. */
export async function loadGraph(saved: Uint8Array, options: LoadOptions = {}): Promise<Graph> {
  const { loadWith, rules } = await loadEngine();
  return loadWith(rules, saved, options);
}
