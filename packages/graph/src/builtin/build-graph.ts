import type { GraphView } from "../types";

/**
 * Builds the graph of some source files in memory, with no database. Pass their manifests too (`tsconfig.json`,
 * `package.json`, `go.mod`, `Cargo.toml`), since those decide how imports resolve. Paths are relative, with `/`.
 */
export async function buildGraph(sources: Iterable<{ path: string; text: string }>): Promise<GraphView> {
  // Loaded here, so that a host that only walks its own edges pays for no parser.
  const [{ resolveSources }, { memoryStore }, { viewOf }, { profiles }] = await Promise.all([
    import("./sources"),
    import("../store/memory-store"),
    import("../query/view"),
    import("../languages/profiles"),
  ]);
  return viewOf(memoryStore(await resolveSources([...sources])), profiles);
}
