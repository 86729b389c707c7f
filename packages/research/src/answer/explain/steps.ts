import type { Hop } from "@x/graph";
import type { Snapshot } from "@x/indexer";
import { languagesOf } from "../../navigation/per-generation";
import type { Excerpt } from "../evidence/types";

/** A hop, with the code that leads up to it. */
export interface Step {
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
  snapshot: Pick<Snapshot, "search" | "files">,
): Promise<Step[]> {
  const languages = await languagesOf(snapshot);
  return Promise.all(
    hops.map(async (hop) => {
      const { path, line } = hop;
      const owner = [hop.from, hop.to].find(
        (symbol) => symbol.path === path && symbol.startLine <= line && line <= symbol.endLine,
      );
      const startLine = Math.max(owner?.startLine ?? line, line - linesBefore);
      const endLine = Math.min(owner?.endLine ?? line, line + linesAfter);
      const text = ((await snapshot.search.text(path)) ?? "")
        .split("\n")
        .slice(startLine - 1, endLine)
        .join("\n");
      const language = languages.get(path) ?? "";
      return { hop, excerpt: { path, startLine, endLine, language, text, kind: "block", score: 0 } };
    }),
  );
}
