// Pairs each hop of a path with the code around it, which both the reader and the model are shown.
import type { Hop } from "@x/graph";
import type { Snapshot } from "@x/indexer";
import { languageByPath } from "../../navigation/languages";
import type { Excerpt } from "../evidence/types";

/** A hop, with the code that leads up to it. */
export interface ExcerptedHop {
  hop: Hop;
  excerpt: Excerpt;
}

const linesBefore = 14;
const linesAfter = 4;

export function verbOf({ kind, dispatch, asValue, state }: Hop): string {
  if (state !== "resolved") return "may call";
  if (dispatch) return "may dispatch to";
  if (asValue) return "passes on, as a value,";
  if (kind === "references") return "reads";
  return kind === "calls" ? "calls" : "is constructed by";
}

/** The lines around the place where a hop is written, within the symbol that they belong to. */
export async function withExcerpts(
  hops: readonly Hop[],
  snapshot: Pick<Snapshot, "lines" | "files">,
): Promise<ExcerptedHop[]> {
  const languages = await languageByPath(snapshot);
  return Promise.all(
    hops.map(async (hop) => {
      const { path, line } = hop;
      const owner = [hop.from, hop.to].find(
        (symbol) => symbol.path === path && symbol.startLine <= line && line <= symbol.endLine,
      );
      const startLine = Math.max(owner?.startLine ?? line, line - linesBefore);
      const endLine = Math.min(owner?.endLine ?? line, line + linesAfter);
      const text = ((await snapshot.lines(path)) ?? []).slice(startLine - 1, endLine).join("\n");
      const language = languages.get(path) ?? "";
      return { hop, excerpt: { path, startLine, endLine, language, text, kind: "block", score: 0 } };
    }),
  );
}
