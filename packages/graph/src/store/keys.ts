import type { FileOccurrences } from "../facts/occurrences/model";
import type { ResolvedEdge, ResolvedFile } from "../resolved";

/**
 * `graph_index` leads from a key to the files that hold it. A key is a short hash, so a look-up may also name
 * a file that does not hold it. The caller reads each file and checks.
 */
export const keyBits = 29;

function hash(seed: number, text: string): number {
  let state = seed;
  for (let at = 0; at < text.length; at++) state = Math.imul(state ^ text.charCodeAt(at), 0x01000193);
  return mix(state);
}

function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> (32 - keyBits);
}

const hashId = (seed: number, id: number) => mix(Math.imul(Math.floor(id / 2 ** 32) + seed, 0x9e3779b1) ^ id);

/** What a file can be looked up by. */
export const keyOf = {
  /** It has an occurrence of the name. */
  name: (name: string) => hash(1, name),
  /** It calls a method that the type inherits from outside the repository. */
  inheritedCall: (id: number) => hashId(0x6000_0000, id),
  /** It has the symbol among the candidates of an ambiguous site. */
  candidate: (id: number) => hashId(0x4000_0000, id),
  /** It has the name at an ambiguous or pending site, or in a region that did not parse. */
  doubt: (name: string) => hash(2, name),
  /** It has an occurrence of a path with this base name. */
  file: (name: string) => hash(3, name),
  /** It imports a module with this base name. */
  import: (name: string) => hash(4, name),
  /** It has an import that could not be placed. */
  unplacedImport: hash(5, ""),
  /** It registers a route or another entry point. */
  entryPoint: hash(6, ""),
};

export const isUnsettled = ({ state }: Pick<ResolvedEdge, "state">) => state === "ambiguous" || state === "pending";

/** Unsettled, or taken for external only because no method of ours has its name. */
export const isInDoubt = (edge: ResolvedEdge) => isUnsettled(edge) || edge.doubt === "receiver";

export const isUnplacedImport = (edge: ResolvedEdge) =>
  (edge.kind === "imports" || edge.kind === "reexports") && isUnsettled(edge);

/** The keys of a file in the index of occurrences. */
export const keysOfOccurrences = ({ occurrences }: Pick<FileOccurrences, "occurrences">): Set<number> =>
  new Set(occurrences.map(({ name, form }) => keyOf[form === "file" || form === "import" ? form : "name"](name)));

/** The keys of a file in `graph_index`. They stand for what is no resolved edge, and so has no row in `graph_edges`. */
export function keysOf({ edges, damaged, entries }: ResolvedFile): Set<number> {
  const keys = new Set<number>(entries ? [keyOf.entryPoint] : []);
  for (const { names } of damaged) for (const name of names) keys.add(keyOf.doubt(name));
  for (const edge of edges) {
    if (edge.receiverType !== undefined) keys.add(keyOf.inheritedCall(edge.receiverType));
    if (isInDoubt(edge)) keys.add(keyOf.doubt(edge.name));
    if (isUnplacedImport(edge)) keys.add(keyOf.unplacedImport);
    // The candidates of an unknown receiver are many, and share the site's name.
    if (!isUnsettled(edge) || edge.doubt === "receiver") continue;
    for (const id of edge.candidates ?? []) keys.add(keyOf.candidate(id));
  }
  return keys;
}
