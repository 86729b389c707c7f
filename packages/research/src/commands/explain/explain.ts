import type * as z from "zod";
import { type Explanation, explainPath } from "../../answer/explain/explain-path";
import { normaliseSymbol } from "../navigate/options";
import type { Implementation } from "../operation";
import type { explainInput } from "./operations";

export type { Explanation };

export const explain: Implementation<z.output<typeof explainInput>, Explanation> = {
  run: (context, { from, to, llm, depth, maxNodes, gaps }) =>
    context.read(async (snapshot) => {
      const { explanation, document } = await explainPath(snapshot, {
        from: normaliseSymbol(context, from),
        to: normaliseSymbol(context, to),
        title: `From ${from} to ${to}`,
        limits: { maxDepth: depth, maxNodes, gaps },
        loadModel: llm ? () => context.model("synthesis") : undefined,
        signal: context.signal,
        onEvent: context.onEvent,
      });
      context.offerDocument(document);
      return explanation;
    }),
  render: ({ markdown }) => markdown,
};
