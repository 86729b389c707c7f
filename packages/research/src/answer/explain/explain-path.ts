// Explains how a call of one symbol leads to another. The graph finds the path. A model, if there is one, only narrates
// it, and only when every hop is resolved.
import { type ErrorCode, notify, type TaskOptions } from "@x/common";
import type { Snapshot } from "@x/indexer";
import type { TextModel } from "@x/providers";
import { renderSpans } from "../../document/markdown";
import type { ModelUsage, Removal } from "../../document/types";
import { reportCoverage, stepsOf } from "../../navigation/results";
import type { CoverageReport, Step } from "../../navigation/types";
import { noUsage } from "../model/writer";
import { describeUsage } from "../report/byline";
import { removalSection, unknownSection } from "../report/sections";
import { publish } from "../report/write-report";
import type { Narration } from "./narrate";
import { pathSections } from "./sections";
import { type ExcerptedHop, withExcerpts } from "./steps";

const MAX_GAPS = 15;

/** How a call of one symbol leads to another. */
export interface Explanation {
  markdown: string;
  found: boolean;
  /** With no path, the hops to the point that came nearest. `narration` is Markdown. */
  hops: (Step & { narration?: string })[];
  coverage: CoverageReport;
  /** The model that narrated. Absent when none did. */
  model?: string;
  /** Why the narration is missing or partial, as a sentence and as a code. */
  modelError?: string;
  modelErrorCode?: ErrorCode;
  usage: ModelUsage;
  removed: Removal[];
}

function unknownsOf({ sentences, error }: Narration, steps: readonly ExcerptedHop[]): string[] {
  const silent = steps.flatMap((step, at) => (sentences.has(step) ? [] : [at + 1]));
  if (silent.length === 0) return [];
  return [
    `The model gave no sound account of hop${silent.length > 1 ? "s" : ""} ${silent.join(", ")}. ${error?.message ?? ""}`.trim(),
  ];
}

interface ExplainOptions extends TaskOptions {
  from: string;
  to: string;
  title: string;
  /** How far to walk, and how many unsettled sites to list. */
  limits?: { maxDepth?: number; maxNodes?: number; gaps?: number };
  /** Gives the model that narrates. It is called only when there is a path to narrate. */
  loadModel?(): Promise<TextModel | undefined>;
}

export async function explainPath(snapshot: Snapshot, options: ExplainOptions) {
  const { from, to, title, loadModel, limits: { gaps = MAX_GAPS, ...limits } = {}, ...task } = options;
  const answer = await snapshot.graph.path(from, to, { ...limits, signal: task.signal });
  const { found } = answer;
  const coverage = await reportCoverage(snapshot, answer.coverage, gaps);
  const steps = await withExcerpts(answer.hops, snapshot);
  const model = found && coverage.complete && steps.length > 0 ? await loadModel?.() : undefined;
  const narration =
    model && (await (await import("./narrate")).narrate(steps, { model, graph: snapshot.graph, ...task }));
  const { sentences, removed = [], usage = { ...noUsage }, error } = narration ?? {};
  if (error) {
    const message = `${model?.name} failed, so the path is shown without its narration. ${error.message}`;
    notify(task, { code: "model_failed", message });
  }

  const narrator = sentences?.size ? model?.name : undefined;
  const authors = narrator ? `Code found the path, and ${narrator} narrated it.` : "No model wrote this.";
  const byline = usage.calls > 0 ? `${authors} ${describeUsage(usage)}` : authors;
  const sections = [
    ...pathSections(answer, coverage, steps, sentences),
    unknownSection(narration ? unknownsOf(narration, steps) : []),
    removalSection(removed),
  ];
  const published = await publish(title, byline, sections, snapshot);
  const { markdown } = published;
  const narrations = steps.map((step) => renderSpans(sentences?.get(step) ?? []) || undefined);
  const hops = (await stepsOf(snapshot, answer.hops)).map((hop, at) => ({ ...hop, narration: narrations[at] }));
  const explanation: Explanation = {
    markdown,
    found,
    hops,
    coverage,
    model: narrator,
    modelError: error?.message,
    modelErrorCode: error?.code,
    usage,
    removed,
  };
  return { explanation, document: { title, byline, sections: published.sections } };
}
