// Builds, in memory, the graph that some files had before a change. The index holds only the present one.
import { posix } from "node:path";
import { nearestFirst } from "@x/common";
import { roleOf } from "@x/files/roles";
import { buildGraph, type GraphView } from "@x/graph";
import { profileOf } from "@x/graph/internal";
import type { Snapshot } from "@x/indexer";
import type { Change } from "../git-diff";

/** How much text is read of the files to compare, and then of the files that give their names a meaning. */
const MAX_COMPARED_CHARACTERS = 8_000_000;
const MAX_CONTEXT_CHARACTERS = 2_000_000;
const CONTEXT_HOPS = 3;
const MAX_MANIFEST_LINES = 1000;

function foldersAbove(paths: Iterable<string>): Set<string> {
  const folders = new Set(["."]);
  for (const path of paths) {
    for (let folder = posix.dirname(path); !folders.has(folder); folder = posix.dirname(folder)) folders.add(folder);
  }
  return folders;
}

/** The files that these use, nearest first, and the users of the changed ones, which may pass their names on. */
async function contextOf(graph: GraphView, paths: readonly string[], changed: readonly string[]): Promise<string[]> {
  const links = await graph.fileLinks();
  const found = new Set(paths);
  let used = new Set(changed);
  for (let hop = 0; hop < CONTEXT_HOPS; hop++) {
    const users = [...links].filter(([, targets]) => targets.some((path) => used.has(path))).map(([path]) => path);
    const next = [...found].flatMap((path) => links.get(path) ?? []);
    for (const path of nearestFirst([...new Set([...next, ...users])], changed[0] ?? "")) found.add(path);
    used = new Set(users);
  }
  return [...found].slice(new Set(paths).size);
}

/**
 * The old graph of the `suspects` and of the files that declared what changed (`origins`). A file that was left out
 * makes a site unsettled, as it does in the index. `compared` lists the files that fitted in the limit.
 */
export async function oldGraphOf(
  snapshot: Snapshot,
  { diff }: Change,
  oldTexts: ReadonlyMap<string, string>,
  { origins, suspects }: { origins: readonly string[]; suspects: readonly string[] },
): Promise<{ graph: GraphView; compared: Set<string>; isWhole: boolean }> {
  const texts = new Map<string, string>();
  async function read(paths: readonly string[], limit: number): Promise<string[]> {
    let size = 0;
    for (const [at, path] of paths.entries()) {
      if (size > limit) return paths.slice(0, at);
      const text = diff.has(path) ? oldTexts.get(path) : await snapshot.text(path);
      if (text !== undefined) texts.set(path, text);
      size += text?.length ?? 0;
    }
    return [...paths];
  }
  const wanted = [...new Set([...origins, ...nearestFirst(suspects, origins[0] ?? "")])];
  const compared = await read(wanted, MAX_COMPARED_CHARACTERS);
  await read(await contextOf(snapshot.graph, compared, origins), MAX_CONTEXT_CHARACTERS);

  const folders = foldersAbove(texts.keys());
  const manifests = (await snapshot.files()).filter(
    ({ path, language, lines }) =>
      folders.has(posix.dirname(path)) &&
      !profileOf(language) &&
      roleOf(path) !== "docs" &&
      lines <= MAX_MANIFEST_LINES,
  );
  await read(
    manifests.map(({ path }) => path),
    MAX_CONTEXT_CHARACTERS,
  );
  const graph = await buildGraph([...texts].map(([path, text]) => ({ path, text })));
  return { graph, compared: new Set(compared), isWhole: compared.length === wanted.length };
}
