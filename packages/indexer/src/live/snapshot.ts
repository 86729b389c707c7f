import { BoundedCache, compareText, memoize, type Notice, splitLines } from "@x/common";
import type { Embedder } from "@x/search";
import type { Database } from "@x/storage/sql";
import { indexedFiles, skipsAndNotes } from "../generations/file-table";
import type { Head } from "../generations/head";
import type { Skip } from "../model/skips";
import type { IndexStatus, Snapshot } from "../model/types";
import { gapNotices } from "./notices";
import type { Readers } from "./readers";

export interface SnapshotParts {
  database: Database;
  head: Head;
  readers: Readers;
  embedder: Embedder | undefined;
  notices: Notice[];
  ignoredClones(): Promise<string[]>;
  watcher(): IndexStatus["watcher"];
}

export function createSnapshot({ database, head, readers, embedder, notices, ...extras }: SnapshotParts): Snapshot {
  const { generation, commit } = head;
  const { searcher, graph: graphReader } = readers.of(head);
  const graph = graphReader.at(database, generation);

  async function status(): Promise<IndexStatus> {
    const [clones, { skipped, notes }, counts] = await Promise.all([
      extras.ignoredClones(),
      skipsAndNotes(database, generation),
      searcher.counts({ database, generation, model: embedder?.id ?? head.embedder }),
    ]);
    const skip: Skip = {
      code: "ignored_repository",
      reason: "an ignored repository; name it in `include` to index it",
    };
    skipped.push(...clones.map((path) => ({ path, ...skip })));
    skipped.sort((a, b) => compareText(a.path, b.path));
    const { files, lines, bytes } = head;
    return { generation, commit, files, lines, bytes, ...counts, skipped, notes, watcher: extras.watcher() };
  }

  const search = searcher.at({ database, generation, embedder, fileUsage: () => graph.fileUsage() });
  const lines = async (path: string) => {
    const text = await search.text(path);
    return text === undefined ? undefined : splitLines(text);
  };

  const noticeDetails = [...notices, ...gapNotices(head)];
  return {
    generation,
    commit,
    notices: noticeDetails.map(({ message }) => message),
    noticeDetails,
    graph,
    search,
    text: (path) => search.text(path),
    lines: memoize(lines, new BoundedCache(1000)),
    files: (paths) => (paths ? indexedFiles(database, generation, paths) : readers.files(database, head)),
    status,
  };
}
