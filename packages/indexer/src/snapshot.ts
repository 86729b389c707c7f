import { BoundedCache, compareText, memoize, splitLines } from "@x/common";
import type { Embedder } from "@x/search";
import type { Database } from "@x/storage/sql";
import { caveats } from "./generations/file-table";
import type { Head } from "./generations/head";
import type { Readers } from "./readers";
import type { IndexStatus, Snapshot } from "./types";

export interface SnapshotParts {
  database: Database;
  head: Head;
  readers: Readers;
  embedder: Embedder | undefined;
  notices: string[];
  ignoredClones(): Promise<string[]>;
  watcher(): IndexStatus["watcher"];
}

function gapNotice({ count, first }: Head["gaps"]): string[] {
  const more = count > first.length ? `, and ${count - first.length} more that \`cairn status\` lists` : "";
  return count === 0 ? [] : [`Not searched: ${first.join(", ")}${more}.`];
}

export function createSnapshot({ database, head, readers, embedder, notices, ...extras }: SnapshotParts): Snapshot {
  const { generation, commit } = head;
  const { searcher, graph: graphReader } = readers.of(head);
  const graph = graphReader.at(database, generation);

  async function status(): Promise<IndexStatus> {
    const [clones, { skipped, notes }, counts] = await Promise.all([
      extras.ignoredClones(),
      caveats(database, generation),
      searcher.counts({ database, generation, model: embedder?.id ?? head.embedder }),
    ]);
    const reason = "an ignored repository; name it in `include` to index it";
    skipped.push(...clones.map((path) => ({ path, reason })));
    skipped.sort((a, b) => compareText(a.path, b.path));
    const { files, lines, bytes } = head;
    return { generation, commit, files, lines, bytes, ...counts, skipped, notes, watcher: extras.watcher() };
  }

  const search = searcher.at({ database, generation, embedder, fileUsage: () => graph.fileUsage() });
  const lines = async (path: string) => {
    const text = await search.text(path);
    return text === undefined ? undefined : splitLines(text);
  };

  return {
    generation,
    commit,
    notices: [...notices, ...gapNotice(head.gaps)],
    graph,
    search,
    text: (path) => search.text(path),
    lines: memoize(lines, new BoundedCache(1000)),
    files: () => readers.files(database, head),
    status,
  };
}
