import { writeFile } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { CairnError, messageOf } from "@x/common";
import type { Snapshot } from "@x/indexer";
import type * as z from "zod";
import { gatherEvidence } from "../../answer/evidence/gather";
import { writeReport } from "../../answer/report/write-report";
import { noUsage } from "../../answer/synthesis/writer";
import type { Report } from "../../citations/report";
import { findingById, findingIdOf, recallFinding, saveFinding } from "../../memory/findings";
import type { OperationContext } from "../context";
import { memoryOptions } from "../memory/options";
import type { Implementation } from "../operation";
import { splitPlace } from "../paths";
import type { reportInput, researchInput } from "./operations";

/** A report, and the id under which it is kept. */
export interface Answer extends Report {
  id: string;
  /** When the report was written, if an earlier one was still sound. Only a brief reuses one. */
  reused?: string;
}

type ResearchInput = z.output<typeof researchInput>;

/** Unrelated edits shift the ranks a little, so a file may rise by a few places and not count as new. */
const watched = { files: 15, drift: 4 };

/** Whether one of the most relevant files was not among them before, or stood much lower. */
const hasNewcomer = (now: readonly string[], before: readonly string[]) =>
  now.slice(0, watched.files).some((path, rank) => !before.slice(0, rank + watched.drift + 1).includes(path));

/** Research can do without this model, so one that cannot be opened costs only a notice. */
const utilityModel = (context: OperationContext) =>
  context.model("utility").catch((error: unknown) => {
    context.notice(`The utility model is not used: ${messageOf(error)}`);
    return undefined;
  });

async function writePage({ cwd }: OperationContext, file: string | undefined, report: Report): Promise<void> {
  if (file === undefined) return;
  const { renderHtml } = await import("../../answer/report/html");
  await writeFile(resolve(cwd, file), renderHtml(report)).catch((cause: unknown) => {
    throw new CairnError("invalid_input", `Could not write ${file}: ${messageOf(cause)}`, { value: file, cause });
  });
}

/** The folders and files to keep to, or undefined for all. */
function scopeOf(context: OperationContext, { paths = [] }: ResearchInput): string[] | undefined {
  const scope = paths.map((path) => context.path(splitPlace(path).path));
  return scope.length > 0 && !scope.includes("") ? scope.sort() : undefined;
}

async function answerQuestion(context: OperationContext, snapshot: Snapshot, input: ResearchInput): Promise<Answer> {
  const { question, depth, llm } = input;
  const { signal, onEvent } = context;
  const { concurrency, max_input_tokens: maxInputTokens } = context.config.research ?? {};
  const model = llm ? await context.model("synthesis") : undefined;
  const utility = llm ? await utilityModel(context) : undefined;
  const paths = scopeOf(context, input);
  const project = basename(context.root);
  const options = { snapshot, question, project, paths, depth, concurrency, maxInputTokens, signal, onEvent };
  const variant = JSON.stringify([model?.name, depth, paths, maxInputTokens]);
  const id = findingIdOf({ question, variant });
  const briefOf = async (report: Report, reused?: string) =>
    (await import("../../answer/brief/write-brief")).writeBrief({ context, snapshot, report, paths, id, reused });

  // Code alone says which files are relevant: it is quick, and says the same each time.
  const byCode = await gatherEvidence(options);
  const relevantFiles = [...new Set(byCode.evidence.excerpts.map(({ path }) => path))];
  const earlier = input.brief
    ? await recallFinding(memoryOptions(context), snapshot, { question, variant })
    : undefined;
  if (earlier && relevantFiles.length > 0 && !hasNewcomer(relevantFiles, earlier.relevantFiles)) {
    const { report, created } = earlier;
    await writePage(context, input.html, report);
    return { ...report, id, reused: created, usage: { ...noUsage }, markdown: await briefOf(report, created) };
  }

  const { evidence, spent } =
    model || utility ? await gatherEvidence({ ...options, utility, synthesis: model }) : byCode;
  const report = await writeReport({ evidence, snapshot, model, spent, concurrency, signal, onEvent });
  const brief = input.brief ? await briefOf(report) : undefined;
  await saveFinding(memoryOptions(context), snapshot, { report, brief, relevantFiles }, variant);
  await writePage(context, input.html, report);
  return { ...report, id, markdown: brief ?? report.markdown };
}

export const research: Implementation<ResearchInput, Answer> = {
  run: (context, input) => context.read((snapshot) => answerQuestion(context, snapshot, input), { vectors: true }),
  render: ({ markdown }) => markdown,
};

export const report: Implementation<z.output<typeof reportInput>, Answer> = {
  async run(context, { id, html }) {
    const finding = await context.read((snapshot) => findingById(memoryOptions(context), snapshot, id));
    await writePage(context, html, finding.report);
    return { ...finding.report, id };
  },
  render: ({ markdown }) => markdown,
};
