/**
 * The graph alone, over files that a host supplies. It uses the same extractors, resolver and queries as the index of a
 * folder, but holds everything in memory, so it needs no database and no native code.
 */
import { checkArgument, memoize, type Notice, oneAtATime } from "@x/common";
import { unpackOccurrences } from "../facts/occurrences/model";
import { viewOf } from "../query/view";
import { memoryStore } from "../store/memory-store";
import { checkedEdges, checkedFrameworks, checkedPaths, checkedRoot, checkedSources, checkOptions } from "./arguments";
import { changeFiles, type Files, type Rules } from "./files";
import { withHostEdges } from "./host-edges";
import { pathNotices } from "./paths";
import { checkedQueries } from "./queries";
import { decodeGraph, encodeGraph, type Settings } from "./saved";
import { spellingsOf } from "./spellings";
import type { Graph, GraphOptions, LoadOptions, SourceFile } from "./types";

/** One version of the graph, which never changes. */
async function versionOf({ languages }: Rules, settings: Settings, files: Files) {
  const held = [...files.values()];
  const spellings = spellingsOf(files, settings.root);
  const resolved = held.flatMap((file) => file.resolved ?? []);
  const joined = await withHostEdges(resolved, settings.edges, languages, spellings.symbol);
  const failures = held.flatMap(({ path, facts: { failure } }): Notice[] =>
    failure ? [{ code: "extraction_failed", message: `${path}: ${failure}` }] : [],
  );
  // Indexing the edges takes time for every file, so a run of updates with no query between them does it once.
  const view = memoize(() => {
    const written = held.flatMap(({ path, facts }) =>
      facts.occurrences ? unpackOccurrences(path, facts.occurrences) : [],
    );
    return viewOf(memoryStore(joined.files, written), languages);
  });
  const notices = [...pathNotices(held.map(({ path }) => path)), ...failures, ...joined.notices];
  return { settings, files, spellings, view, notices };
}

async function graphOf(rules: Rules, settings: Settings, files: Files): Promise<Graph> {
  let version = await versionOf(rules, settings, files);
  const inTurn = oneAtATime();
  return {
    ...checkedQueries(() => version),
    async update(change) {
      checkOptions("update", change, ["add", "remove", "edges", "signal"]);
      const add = checkedSources("add", change.add ?? [], settings.root);
      const remove = checkedPaths("remove", change.remove ?? [], settings.root);
      const given = change.edges === undefined ? undefined : checkedEdges(change.edges);
      return inTurn(async () => {
        const { files, counts } = await changeFiles(rules, version.files, { add, remove, signal: change.signal });
        const edges = given ?? version.settings.edges;
        if (given || files !== version.files) version = await versionOf(rules, { ...settings, edges }, files);
        return counts;
      });
    },
    save: () => inTurn(() => encodeGraph(version.settings, version.files)),
    files: async () => Array.from(version.files.values(), ({ path }) => path).sort(),
    notices: async () => [...version.notices],
  };
}

const rulesFor = (builtIn: Rules, { frameworks }: Settings, { wasm }: LoadOptions): Rules => ({
  languages: builtIn.languages,
  frameworks: [...frameworks, ...builtIn.frameworks],
  wasm,
});

const filesOf = async (rules: Rules, add: readonly SourceFile[], signal: AbortSignal | undefined) =>
  (await changeFiles(rules, new Map(), { add, remove: [], signal })).files;

export async function buildWith(builtIn: Rules, sources: Iterable<SourceFile>, options: GraphOptions): Promise<Graph> {
  checkOptions("buildGraph", options, ["root", "edges", "frameworks", "wasm", "signal"]);
  const settings = {
    root: checkedRoot(options.root),
    frameworks: checkedFrameworks(options.frameworks ?? []),
    edges: checkedEdges(options.edges ?? []),
  };
  const rules = rulesFor(builtIn, settings, options);
  return graphOf(
    rules,
    settings,
    await filesOf(rules, checkedSources("sources", sources, settings.root), options.signal),
  );
}

export async function loadWith(builtIn: Rules, saved: Uint8Array, options: LoadOptions): Promise<Graph> {
  checkArgument(ArrayBuffer.isView(saved), "The saved graph", "the bytes that graph.save() gave", saved);
  checkOptions("loadGraph", options, ["root", "wasm", "signal"]);
  const { settings, sources, files } = await decodeGraph(saved);
  const root = checkedRoot(options.root) ?? settings.root;
  const rules = rulesFor(builtIn, settings, options);
  // Without a root, paths may have been absolute. Given one now, they are made relative, and so are new files.
  const moved = checkedSources("sources", sources, root);
  const isAsSaved = files && moved.every(({ path }, at) => path === sources[at]?.path);
  return graphOf(rules, { ...settings, root }, isAsSaved ? files : await filesOf(rules, moved, options.signal));
}
