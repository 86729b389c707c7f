import { once } from "node:events";
import { formatCount, groupBy, plural, someOf, type Wording, withAdvice } from "@x/common";
import type { LanguageStats } from "@x/graph";
import type { IndexStatus } from "@x/indexer";
import type * as z from "zod";
import { chunkHoundNotice } from "../../config/chunkhound";
import type { OperationContext } from "../context";
import type { Implementation } from "../operation";
import type { indexInput } from "./operations";

const EXAMPLES = 3;
const MAX_REASONS = 12;

type Status = IndexStatus & { root: string; graph: LanguageStats[] };

const totals = ({ files, lines, chunks, embedded }: IndexStatus): string =>
  `${plural(files, "file")}, ${plural(lines, "line")}, ${plural(chunks, "chunk")} (${formatCount(embedded)} with vectors)`;

function mentionChunkHound({ root, notice }: OperationContext): void {
  const found = chunkHoundNotice(root);
  if (found) notice(found);
}

/** Lists files under their reason, with a few for each unless `all` are wanted. */
function listByReason(
  title: string,
  files: readonly { path: string; reason: string }[],
  all: boolean,
  wording: Wording,
): string[] {
  if (files.length === 0) return [];
  const groups = [...groupBy(files, ({ reason }) => reason)].sort((a, b) => b[1].length - a[1].length);
  const lines = (all ? groups : groups.slice(0, MAX_REASONS)).map(([reason, group]) => {
    const paths = group.map(({ path }) => path);
    return all ? `  ${reason}:\n    ${paths.join("\n    ")}` : `  ${reason}: ${someOf(paths, EXAMPLES)}`;
  });
  const unlisted = groups.length - lines.length;
  const advice = { purpose: "list them", option: "all", value: true };
  if (unlisted > 0)
    lines.push(withAdvice({ message: `  and for ${plural(unlisted, "more reason")}.`, advice }, wording));
  return ["", `${title} (${formatCount(files.length)})`, ...lines];
}

function coverageTable(graph: readonly LanguageStats[]): string[] {
  if (graph.length === 0) return [];
  const header = ["Graph", "files", "with errors", "symbols", "resolved", "ambiguous", "pending", "external"];
  const rows = graph.map(({ language, files, damagedFiles, symbols, edges }) => [
    `  ${language}`,
    ...[files, damagedFiles, symbols, edges.resolved, edges.ambiguous, edges.pending, edges.external].map(formatCount),
  ]);
  const table = [header, ...rows];
  const widths = header.map((_, column) => Math.max(...table.map((row) => row[column]?.length ?? 0)));
  const pad = (cell: string, column: number) => cell[column ? "padStart" : "padEnd"](widths[column] ?? 0);
  return ["", ...table.map((row) => row.map(pad).join("  "))];
}

export const status: Implementation<{ all: boolean }, Status> = {
  run(context) {
    mentionChunkHound(context);
    return context.read(async (snapshot) => ({
      root: context.root,
      ...(await snapshot.status()),
      graph: await snapshot.graph.stats(),
    }));
  },
  render(result, { all }, wording) {
    const { root, generation, commit, watcher, skipped, notes, graph } = result;
    const noted = notes.map(({ path, note }) => ({ path, reason: note }));
    return [
      `${root}, generation ${generation}${commit ? `, commit ${commit.slice(0, 10)}` : ""}`,
      totals(result),
      ...(watcher ? [`Watcher: ${watcher.state}${watcher.reason ? ` (${watcher.reason})` : ""}`] : []),
      ...coverageTable(graph),
      ...listByReason("Skipped", skipped, all, wording),
      ...listByReason("Indexed with a caveat", noted, all, wording),
    ].join("\n");
  },
};

export const index: Implementation<z.output<typeof indexInput>, IndexStatus> = {
  async run(context, { embeddings, force, watch }) {
    const { signal, onEvent } = context;
    mentionChunkHound(context);
    const codeIndex = await context.index();
    const task = { signal, onEvent, embeddings };
    const built = await codeIndex.update({ ...task, force });
    if (!watch) return built;
    codeIndex.watch(task);
    context.notice({ code: "watching", message: `Indexed ${totals(built)}. Watching ${context.root} for changes.` });
    if (signal && !signal.aborted) await once(signal, "abort");
    return built;
  },
  render(built, _input, wording) {
    const indexed = `Indexed ${totals(built)}.`;
    if (built.skipped.length === 0) return indexed;
    const message = `${indexed} ${formatCount(built.skipped.length)} skipped.`;
    return withAdvice({ message, advice: { purpose: "see why", operation: "status" } }, wording);
  },
};
