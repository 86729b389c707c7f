import { CairnError, notify, parsePlace } from "@x/common";
import type { Hit, LineHit, Page, PageOptions } from "@x/search";
import type * as z from "zod";
import type { OperationContext } from "../context";
import type { Implementation } from "../operation";
import { offsetOf, type PageInput, type Paging, pagingOf } from "../paging";
import type { searchInput, similarInput } from "./operations";
import { renderHits, renderLines } from "./render";

const DEFAULT_CHUNKS = 10;
const DEFAULT_LINES = 100;

type SearchInput = z.output<typeof searchInput>;
type Hits<Item> = Paging & { hits: Item[] };

function pageOptions(context: OperationContext, input: PageInput & Pick<SearchInput, "paths" | "languages">) {
  const paths = input.paths?.map((path) => context.path(parsePlace(path).path));
  return {
    paths: paths?.length && !paths.includes("") ? paths : undefined,
    languages: input.languages?.length ? input.languages.map((name) => name.toLowerCase()) : undefined,
    limit: input.limit,
    offset: offsetOf(input),
    signal: context.signal,
  } satisfies PageOptions;
}

function answer<Item>(context: OperationContext, page: Page<Item>): Hits<Item> {
  for (const notice of page.noticeDetails ?? []) notify(context, notice);
  return { hits: page.hits, ...pagingOf(page.total, page.nextOffset) };
}

function checkMode({ regex, lexical, semantic, multiHop }: SearchInput): void {
  if ([regex, lexical, semantic].filter(Boolean).length > 1) {
    throw new CairnError("invalid_input", "Choose only one of regex, lexical and semantic.");
  }
  if (regex && multiHop) throw new CairnError("invalid_input", "A regex search has no hops. Leave out one of the two.");
}

export const search: Implementation<SearchInput, Hits<LineHit & Partial<Hit>>> = {
  async run(context, input) {
    checkMode(input);
    const { query, regex, lexical, semantic, multiHop } = input;
    const options = pageOptions(context, { ...input, limit: input.limit ?? (regex ? DEFAULT_LINES : DEFAULT_CHUNKS) });
    const mode = lexical ? "lexical" : semantic ? "semantic" : "hybrid";
    const page = await context.read(
      ({ search }) => (regex ? search.regex(query, options) : search.search(query, { ...options, mode, multiHop })),
      { vectors: !regex && !lexical },
    );
    if (regex && page.total === 0 && /\n|(?<!\\)\\n/.test(query)) {
      notify(context, {
        code: "multiline_pattern",
        message: "A pattern is matched against one line at a time, so a line end in it matches nothing.",
      });
    }
    return answer(context, page);
  },
  pageField: "hits",
  render: ({ hits }, { query, regex }) => (regex ? renderLines(hits) : renderHits(hits, query)),
};

export const similar: Implementation<z.output<typeof similarInput>, Hits<Hit>> = {
  async run(context, input) {
    const { path, startLine: line } = parsePlace(input.place);
    if (line === undefined) {
      throw new CairnError("invalid_input", `Name a line too, as in ${path}:10.`, { value: input.place });
    }
    const place = { path: context.path(path), line };
    const options = pageOptions(context, input);
    return answer(context, await context.read(({ search }) => search.similar(place, options), { vectors: true }));
  },
  pageField: "hits",
  render: ({ hits }) => renderHits(hits, ""),
};
