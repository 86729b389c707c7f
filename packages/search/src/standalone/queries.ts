// The queries of a standalone index: those of any view, with their arguments checked and the host's metadata added.
import { checkArgument, checkTask, isRecord } from "@x/common";
import type { Page, PageOptions, SearchOptions, SearchView } from "../types";
import type { Metadata } from "./documents";
import type { DocumentIndex } from "./types";

/** One generation of the index. */
export interface Snapshot {
  view: SearchView;
  metadata(paths?: readonly string[]): Promise<Map<string, Metadata>>;
}

const checkString = (name: string, value: unknown) => checkArgument(typeof value === "string", name, "a string", value);

export const checkStrings = (name: string, value: unknown) =>
  checkArgument(
    Array.isArray(value) && value.every((each) => typeof each === "string"),
    name,
    "an array of strings",
    value,
  );

function checkOptions(options: SearchOptions = {}): void {
  checkArgument(isRecord(options), "The options", "an object such as { limit: 5 }", options);
  checkTask(options);
  checkStrings("paths", options.paths === undefined ? [] : options.paths);
  checkStrings("languages", options.languages === undefined ? [] : options.languages);
  const { mode, emphasis } = options;
  checkArgument(!mode || /^(hybrid|lexical|semantic)$/.test(mode), "mode", "hybrid, lexical or semantic", mode);
  checkArgument(!emphasis || typeof emphasis.get === "function", "emphasis", "a Map", emphasis);
}

/** A chunk's own metadata is laid over its document's, if both are objects. */
function metadataFor({ document, chunks = {} }: Metadata = {}, id = ""): { metadata?: unknown } {
  const own = Object.hasOwn(chunks, id) ? chunks[id] : document;
  if (own === undefined) return {};
  return { metadata: isRecord(own) && isRecord(document) ? { ...Object(document), ...Object(own) } : own };
}

async function withMetadata<Item extends { path: string; id?: string }>({ metadata }: Snapshot, items: Item[]) {
  const byPath = await metadata(items.map(({ path }) => path));
  return items.map((item) => ({ ...item, ...metadataFor(byPath.get(item.path), item.id) }));
}

export function queriesOver(
  read: <Result>(use: (snapshot: Snapshot) => Promise<Result>) => Promise<Result>,
): Omit<DocumentIndex, "add" | "remove" | "close"> {
  const page = <Item extends { path: string }>(
    options: PageOptions | undefined,
    find: (view: SearchView) => Promise<Page<Item>>,
  ) =>
    read(async (snapshot) => {
      checkOptions(options);
      const found = await find(snapshot.view);
      return { ...found, hits: await withMetadata(snapshot, found.hits) };
    });

  return {
    async search(query, options) {
      checkString("The query", query);
      return page(options, (view) => view.search(query, options));
    },
    async regex(pattern, options) {
      checkString("The pattern", pattern);
      return page(options, (view) => view.regex(pattern, options));
    },
    async similar(place, options) {
      const isPlace = typeof place?.path === "string" && typeof place.line === "number";
      checkArgument(isPlace, "The place", "an object such as { path, line }", place);
      return page(options, (view) => view.similar(place, options));
    },
    async chunks(path) {
      checkString("The path", path);
      return read(async (snapshot) => withMetadata(snapshot, await snapshot.view.chunks(path)));
    },
    documents: () =>
      read(async ({ metadata }) => {
        const byPath = await metadata();
        return [...byPath.keys()]
          .sort()
          .map((path) => ({ path, ...metadataFor({ document: byPath.get(path)?.document }) }));
      }),
    async text(path) {
      checkString("The path", path);
      return read(({ view }) => view.text(path));
    },
    async filesWith(words) {
      checkStrings("The words", words);
      return read(({ view }) => view.filesWith(words));
    },
    async termFrequencies(query) {
      checkString("The query", query);
      return read(({ view }) => view.termFrequencies(query));
    },
    async wordUsage(query) {
      checkString("The query", query);
      return read(({ view }) => view.wordUsage(query));
    },
    async documentVectors(paths) {
      checkStrings("The paths", paths);
      return read(({ view }) => view.documentVectors(paths));
    },
    counts: () => read(({ view }) => view.counts()),
  };
}
