import { CairnError } from "@x/common";
import type { StoredChunk } from "@x/search";
import type * as z from "zod";
import type { definitionInput, outlineInput } from "../commands/navigate/operations";
import { marks, paragraphs, renderCoverage } from "../commands/navigate/render";
import { spelt } from "../commands/navigate/spelling";
import type { Implementation } from "../commands/operation";
import { type Paging, pageOf } from "../commands/paging";
import { splitPlace } from "../commands/paths";
import { formatLines } from "../document/spans";
import { definitionOf, reportCoverage } from "./present";
import { askServers, without } from "./settle";
import { withText } from "./source-lines";
import type { CoverageReport, Definition, Site } from "./types";

/** A signature that was written over several lines, as it would be on one. */
const tidy = (signature: string) => signature.replaceAll("( ", "(").replace(/,? \)/g, ")");

export type Definitions = Paging & {
  symbols: (Definition & { text: string; source: Site["source"] })[];
  coverage: CoverageReport;
};

export const definition: Implementation<z.output<typeof definitionInput>, Definitions> = {
  run: (context, input) =>
    context.read(async (snapshot) => {
      const { symbols, coverage } = await snapshot.graph.definition(spelt(context, input.symbol));
      const verdicts = input.servers ? await askServers(context, snapshot, coverage) : undefined;
      const served = [...(verdicts?.values() ?? [])]
        .flat()
        .filter(({ id }) => !symbols.some((known) => known.id === id));
      const found = [
        ...symbols.map((symbol) => ({ ...definitionOf(symbol), source: "graph" as const })),
        ...served.map((symbol) => ({ ...definitionOf(symbol), source: "language server" as const })),
      ];
      const { items, ...paging } = pageOf(found, input);
      const open = without(coverage, (gap) => verdicts?.has(gap) ?? false);
      return {
        symbols: await withText(snapshot, items),
        ...paging,
        coverage: await reportCoverage(snapshot, open, input.gaps),
      };
    }),
  render({ symbols, coverage }) {
    const entries = symbols.map((symbol) => {
      const notes = marks(symbol.declarationOnly && "declaration", symbol.source !== "graph" && symbol.source);
      const heading =
        `${symbol.path}:${formatLines(symbol)}  ${symbol.qualifiedName}  ${symbol.kind}  ${notes}`.trimEnd();
      return `${heading}\n  ${tidy(symbol.signature ?? symbol.text)}`;
    });
    return paragraphs(
      entries.join("\n") || "No definition in the repository.",
      renderCoverage(coverage, { withCandidates: true }),
    );
  },
};

const unitKinds = ["function", "method", "class", "type"] as const;

/** The outline of a file that has no graph. The pieces of a long unit count as one. */
function namedUnits(chunks: readonly StoredChunk[]): Definition[] {
  const units: Definition[] = [];
  for (const { path, symbol: name, scope, signature, startLine, endLine, ...chunk } of chunks) {
    if (!name) continue;
    const qualifiedName = scope ? `${scope}.${name}` : name;
    const kind = unitKinds.find((known) => known === chunk.kind) ?? (chunk.kind === "block" ? "variable" : "module");
    const last = units.at(-1);
    if (last?.qualifiedName === qualifiedName && last.signature === signature) last.endLine = endLine;
    else units.push({ path, kind, name, qualifiedName, signature, line: startLine, startLine, endLine });
  }
  return units;
}

export const outline: Implementation<
  z.output<typeof outlineInput>,
  Paging & { path: string; symbols: Definition[] }
> = {
  run: (context, input) =>
    context.read(async ({ graph, search }) => {
      const path = context.path(splitPlace(input.path).path);
      if (await graph.fileSymbol(path)) {
        const { items, ...paging } = pageOf(await graph.outline(path), input);
        return { path, symbols: items.map(definitionOf), ...paging };
      }
      if ((await search.text(path)) === undefined) {
        const advice = "Name one file; `cairn status` lists those that were skipped.";
        throw new CairnError("not_found", `${input.path} is not an indexed file. ${advice}`, { value: input.path });
      }
      context.notice(`${path} has no graph, so this outline lists its named chunks.`);
      const { items, ...paging } = pageOf(namedUnits(await search.chunks(path)), input);
      return { path, symbols: items, ...paging };
    }),
  render({ path, symbols }) {
    const width = symbols.reduce((widest, symbol) => Math.max(widest, formatLines(symbol).length), 0);
    const open: Definition[] = [];
    const lines = symbols.map((symbol) => {
      while (open.length > 0 && !symbol.qualifiedName.startsWith(`${open.at(-1)?.qualifiedName}.`)) open.pop();
      const label = symbol.signature ?? (open.length > 0 ? symbol.name : symbol.qualifiedName);
      return `  ${formatLines(symbol).padEnd(width)}  ${"  ".repeat(open.push(symbol) - 1)}${tidy(label)}`;
    });
    return lines.length > 0 ? [path, ...lines].join("\n") : `${path} defines no symbols.`;
  },
};
