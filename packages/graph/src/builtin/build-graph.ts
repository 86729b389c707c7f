import type { Framework } from "../facts/wiring/framework";
import type { GraphView } from "../types";

/**
 * Builds the graph of some source files in memory, with no database. Pass their manifests too (`tsconfig.json`,
 * `package.json`, `go.mod`, `Cargo.toml`), since those decide how imports resolve. Paths are relative, with `/`.
 * Pass templates, configuration and files of other languages as well: a name in one of them is reported as a gap.
 * `frameworks` are rules of your own, which are added to the built-in ones.
 */
export async function buildGraph(
  sources: Iterable<{ path: string; text: string }>,
  options: { frameworks?: readonly Framework[] } = {},
): Promise<GraphView> {
  // Loaded here, so that a host that only walks its own edges pays for no parser.
  const [{ storeOfSources }, { viewOf }, { profiles }] = await Promise.all([
    import("./sources"),
    import("../query/view"),
    import("../languages/profiles"),
  ]);
  return viewOf(await storeOfSources([...sources], options.frameworks), profiles);
}
