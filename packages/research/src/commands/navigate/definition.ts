import type * as z from "zod";
import { formatLines } from "../../document/spans";
import { type FoundDefinition, findDefinitions } from "../../navigation/definitions";
import { reportCoverage } from "../../navigation/results";
import { withText } from "../../navigation/source-lines";
import type { CoverageReport } from "../../navigation/types";
import type { Implementation } from "../operation";
import { type Paging, pageOf } from "../paging";
import type { definitionInput } from "./operations";
import { normaliseSymbol, serverOptions } from "./options";
import { marks, oneLineSignature, paragraphs, renderCoverage, serverMark } from "./render";

export type Definitions = Paging & { symbols: (FoundDefinition & { text: string })[]; coverage: CoverageReport };

export const definition: Implementation<z.output<typeof definitionInput>, Definitions> = {
  run: (context, input) =>
    context.read(async (snapshot) => {
      const symbol = normaliseSymbol(context, input.symbol);
      const { definitions, coverage } = await findDefinitions(snapshot, symbol, serverOptions(context, input));
      const { items, ...paging } = pageOf(definitions, input);
      return {
        symbols: await withText(snapshot, items),
        ...paging,
        coverage: await reportCoverage(snapshot, coverage, input),
      };
    }),
  pageField: "symbols",
  render({ symbols, coverage }, _input, wording) {
    const entries = symbols.map((symbol) => {
      const notes = marks(symbol.declarationOnly && "declaration", serverMark(symbol));
      const heading =
        `${symbol.path}:${formatLines(symbol)}  ${symbol.qualifiedName}  ${symbol.kind}  ${notes}`.trimEnd();
      return `${heading}\n  ${oneLineSignature(symbol.signature ?? symbol.text)}`;
    });
    return paragraphs(
      entries.join("\n") || "No definition in the repository.",
      renderCoverage(coverage, wording, { withCandidates: true }),
    );
  },
};
