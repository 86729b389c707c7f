import type * as z from "zod";
import type { Narration } from "../../answer/explain/narrate";
import { mostGaps, pathSections } from "../../answer/explain/sections";
import { type Step, withExcerpts } from "../../answer/explain/steps";
import { removalSection, unknownSection } from "../../answer/report/sections";
import { describeUsage, publish } from "../../answer/report/write-report";
import { noUsage } from "../../answer/synthesis/writer";
import { renderSpans } from "../../document/markdown";
import type { ModelUsage, Removal } from "../../document/types";
import { type Step as PathStep, reportCoverage, stepsOf } from "../../navigation/present";
import type { CoverageReport } from "../../navigation/types";
import { spelt } from "../navigate/spelling";
import type { Implementation } from "../operation";
import type { explainInput } from "./operations";

/** How a call of one symbol leads to another. */
export interface Explanation {
  markdown: string;
  found: boolean;
  /** With no path, the hops to the point that came nearest. `narration` is Markdown. */
  hops: (PathStep & { narration?: string })[];
  coverage: CoverageReport;
  /** The model that narrated. Absent when none did. */
  model?: string;
  modelError?: string;
  usage: ModelUsage;
  removed: Removal[];
}

function unknownsOf({ sentences, error }: Narration, steps: readonly Step[]): string[] {
  const silent = steps.flatMap((step, at) => (sentences.has(step) ? [] : [at + 1]));
  if (silent.length === 0) return [];
  return [
    `The model gave no sound account of hop${silent.length > 1 ? "s" : ""} ${silent.join(", ")}. ${error ?? ""}`.trim(),
  ];
}

export const explain: Implementation<z.output<typeof explainInput>, Explanation> = {
  run: (context, { from, to, llm }) =>
    context.read(async (snapshot) => {
      const { signal, onEvent } = context;
      const answer = await snapshot.graph.path(spelt(context, from), spelt(context, to), { signal });
      const { found, coverage } = answer;
      const steps = await withExcerpts(answer.hops, snapshot);
      const proven = found && coverage.complete && steps.length > 0;
      const model = llm && proven ? await context.model("synthesis") : undefined;
      const narration =
        model &&
        (await (
          await import("../../answer/explain/narrate")
        ).narrate(steps, { model, graph: snapshot.graph, signal, onEvent }));
      const { sentences, removed = [], usage = { ...noUsage }, error } = narration ?? {};
      if (error) context.notice(`${model?.name} failed, so the path is shown without its narration. ${error}`);

      const narrator = sentences?.size ? model?.name : undefined;
      const authors = narrator ? `Code found the path, and ${narrator} narrated it.` : "No model wrote this.";
      const byline = usage.calls > 0 ? `${authors} ${describeUsage(usage)}` : authors;
      const sections = [
        ...pathSections(answer, steps, sentences),
        unknownSection(narration ? unknownsOf(narration, steps) : []),
        removalSection(removed),
      ];
      const { markdown } = await publish(`From ${from} to ${to}`, byline, sections, snapshot);
      const narrations = steps.map((step) => renderSpans(sentences?.get(step) ?? []) || undefined);
      const hops = (await stepsOf(snapshot, answer.hops)).map((hop, at) => ({ ...hop, narration: narrations[at] }));
      const listed = await reportCoverage(snapshot, coverage, mostGaps);
      return { markdown, found, hops, coverage: listed, model: narrator, modelError: error, usage, removed };
    }),
  render: ({ markdown }) => markdown,
};
