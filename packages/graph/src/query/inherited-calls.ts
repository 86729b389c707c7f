/** Answers for a method that a type of ours inherits from a dependency, and that therefore has no symbol. */
import { keyOf } from "../store/keys";
import type { EdgeAnswer, GapLimit, GraphSymbol } from "../types";
import { trace } from "../walk/trace";
import { possibleUsesOf } from "./coverage";
import { coverageOf } from "./gaps";
import { subtypeSites } from "./hierarchy";
import { idsOf, type Lookup } from "./lookup";
import { find } from "./spelling";
import { byPlace, isType } from "./symbols";

/** The calls of `Type.method` on that type or a subtype. Undefined if the spelling is a symbol, or has no such call. */
export async function inheritedCalls(
  lookup: Lookup,
  spelling: string,
  { maxGaps }: GapLimit,
): Promise<EdgeAnswer | undefined> {
  const [, owner, name] = /^(.{1,500})(?:\.|::|#)(\w+[!?]?)(?:\(\))?$/.exec(spelling.trim()) ?? [];
  if (!owner || !name || (await find(lookup, spelling)).length > 0) return undefined;
  const types = (await find(lookup, owner)).filter(isType);
  const neighbours = async (ids: readonly number[]) => {
    const sites = await subtypeSites(lookup, lookup.symbols(ids));
    await lookup.loadEnds(sites);
    return sites.map(({ edge }) => ({ from: edge.target ?? 0, to: edge.source }));
  };
  const { nodes } = await trace({ neighbours }, { from: idsOf(types), maxDepth: 20 });
  const sites = await lookup.sitesWith(
    [...nodes.keys()].map(keyOf.inheritedCall),
    (edge) => edge.name === name && nodes.has(edge.receiverType ?? 0),
  );
  if (sites.length === 0) return undefined;
  // The method is shown at the type that inherits it, with an id that no edge has.
  const symbols = types.map(({ id, path, line, qualifiedName }): GraphSymbol => {
    const place = { path, line, startLine: line, endLine: line };
    return { id: -id, kind: "method", name, qualifiedName: `${qualifiedName}.${name}`, ...place };
  });
  const { gaps, stop } = await possibleUsesOf(lookup, symbols, { edge: ({ kind }) => kind === "calls" }, maxGaps);
  return { symbols, edges: (await lookup.edges(sites)).sort(byPlace), coverage: coverageOf(gaps, stop) };
}
