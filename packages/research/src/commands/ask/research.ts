import { basename } from "node:path";
import { CairnError, memoize, messageOf, parsePlace, plural } from "@x/common";
import type { Snapshot } from "@x/indexer";
import type * as z from "zod";
import { diagnose } from "../../answer/bug-report/diagnose";
import { parseBugReport } from "../../answer/bug-report/parse";
import { gatherEvidence } from "../../answer/evidence/gather";
import { filesOf, hasNewFile, searchRelevantFiles } from "../../answer/evidence/relevant-files";
import { commitsBehind, historyWanted } from "../../answer/history/commits";
import type { Investigation } from "../../answer/investigation/investigate";
import { addUsage, noUsage } from "../../answer/model/writer";
import { textSections } from "../../answer/report/cited";
import { writeReport } from "../../answer/report/write-report";
import type { Report } from "../../citations/report";
import type { Document } from "../../document/types";
import { findingById, findingIdOf, recallFinding, saveFinding } from "../../memory/findings";
import type { OperationContext } from "../context";
import { memoryOptions } from "../memory/options";
import { serverAccess } from "../navigate/options";
import type { Implementation } from "../operation";
import { writePageFile } from "../page-file";
import type { reportInput, researchInput } from "./operations";

/** A report, and the id under which it is kept. */
export interface Answer extends Report {
  id: string;
  /** When the report was written, if an earlier one was still sound. Only a brief reuses one. */
  reused?: string;
}

type ResearchInput = z.output<typeof researchInput>;

/** A survey is written in clusters of this size. Other evidence is split only if it outgrows the model's context. */
const surveyClusterTokens = 30_000;

/** Research can do without this model, so one that cannot be opened costs only a notice. */
const utilityModel = (context: OperationContext) =>
  context.model("utility").catch((error: unknown) => {
    const advice = error instanceof CairnError ? error.advice : undefined;
    context.notice({
      code: "utility_model_unavailable",
      message: `The utility model is not used: ${messageOf(error)}`,
      advice,
    });
    return undefined;
  });

const documentOf = (report: Report): Document => ({
  title: report.question,
  byline: report.byline,
  sections: textSections(report),
});

async function writePage(context: OperationContext, file: string | undefined, report: Report): Promise<void> {
  if (file === undefined) return;
  const { renderHtml } = await import("../../answer/report/html");
  await (await import("../../document/html/libraries")).loadPageLibraries();
  writePageFile(file, renderHtml(report), context);
}

/** The folders and files to keep to, or undefined for all. */
function scopeOf(context: OperationContext, { paths = [] }: ResearchInput): string[] | undefined {
  const scope = paths.map((path) => context.path(parsePlace(path).path));
  return scope.length > 0 && !scope.includes("") ? scope.sort() : undefined;
}

async function answerQuestion(context: OperationContext, snapshot: Snapshot, input: ResearchInput): Promise<Answer> {
  const { depth, llm } = input;
  const bugReport = await parseBugReport(input.question);
  const question = bugReport?.title ?? input.question;
  const wanted = bugReport ? undefined : historyWanted(question);
  const { root, signal, onEvent } = context;
  const { concurrency, max_input_tokens: maxInputTokens } = context.config.research ?? {};
  const model = llm ? await context.model("synthesis") : undefined;
  const utility = llm ? await utilityModel(context) : undefined;
  const paths = scopeOf(context, input);
  const project = basename(root);
  const options = { snapshot, root, question, project, paths, depth, concurrency, maxInputTokens, signal, onEvent };
  // Two bug reports may have one title, and a new commit can change the answer to a question about the past.
  const alsoDependsOn = bugReport ? [input.question] : wanted === "past" ? [snapshot.commit] : [];
  const variant = JSON.stringify([model?.name, depth, paths, maxInputTokens, ...alsoDependsOn]);
  const id = findingIdOf({ question, variant });
  const memory = memoryOptions(context);

  async function present(report: Report, reused?: string): Promise<string> {
    if (!input.brief) {
      context.offerDocument(documentOf(report));
      return report.markdown;
    }
    const { writeBrief } = await import("../../answer/brief/write-brief");
    const access = { memory, servers: serverAccess(context), wording: context.wording, signal, onEvent };
    const { document, markdown } = await writeBrief({ ...access, snapshot, report, paths, id, reused });
    context.offerDocument(document);
    return markdown;
  }

  const diagnosis = bugReport && (await diagnose(bugReport, options));
  const gather = memoize(
    async (): ReturnType<typeof gatherEvidence> =>
      diagnosis ? { evidence: diagnosis.evidence } : gatherEvidence({ ...options, utility, synthesis: model }),
  );

  /** The model chooses what it reads. If there is none, or it cannot, code chooses. */
  async function findEvidence() {
    const condensed = diagnosis && { question: diagnosis.evidence.question, candidates: diagnosis.candidates };
    const {
      evidence,
      answer,
      isSurvey,
      spent = noUsage,
    }: Partial<Investigation> = model
      ? await (await import("../../answer/investigation/investigate")).investigate({
          ...options,
          ...condensed,
          model,
        })
      : {};
    if (evidence) return { evidence, answer, spent };
    const gathered = await gather();
    const clusterTokens = isSurvey ? surveyClusterTokens : undefined;
    return { evidence: gathered.evidence, clusterTokens, spent: addUsage(spent, gathered.spent) };
  }

  async function write(): Promise<Report> {
    const writing = { snapshot, model, utility, concurrency, signal, onEvent, ...(await findEvidence()) };
    const { evidence } = writing;
    if (diagnosis) {
      const { opening, evidenceSections, leftOut } = diagnosis;
      if (model && leftOut > 0) {
        const message = `The model was sent the report without ${plural(leftOut, "line")} from its middle.`;
        context.notice({ code: "report_condensed", message });
      }
      return writeReport({ ...writing, title: question, opening, evidenceSections });
    }
    if (!wanted) return writeReport(writing);
    const { section, unknowns } = await commitsBehind(question, evidence.excerpts, { root, snapshot, signal });
    return writeReport({
      ...writing,
      evidence: { ...evidence, unknowns: [...evidence.unknowns, ...unknowns] },
      ...(wanted === "past" ? { opening: [section] } : { closing: [section] }),
    });
  }

  const relevantFiles =
    (model || utility) && !diagnosis
      ? await searchRelevantFiles(snapshot.search, question, { paths, signal })
      : filesOf((await gather()).evidence.excerpts);
  const earlier = input.brief ? await recallFinding(memory, snapshot, { question, variant }) : undefined;
  if (earlier && relevantFiles.length > 0 && !hasNewFile(relevantFiles, earlier.relevantFiles)) {
    const { report, created } = earlier;
    await writePage(context, input.html, report);
    return { ...report, id, reused: created, usage: { ...noUsage }, markdown: await present(report, created) };
  }

  const report = await write();
  const markdown = await present(report);
  await saveFinding(memory, snapshot, { report, brief: input.brief ? markdown : undefined, relevantFiles }, variant);
  await writePage(context, input.html, report);
  return { ...report, id, markdown };
}

export const research: Implementation<ResearchInput, Answer> = {
  async run(context, input) {
    const answer = await context.read((snapshot) => answerQuestion(context, snapshot, input), { vectors: true });
    // A bug report is headed by its title, but the caller gets back what it asked.
    return { ...answer, question: input.question };
  },
  render: ({ markdown }) => markdown,
};

export const report: Implementation<z.output<typeof reportInput>, Answer> = {
  async run(context, { id, html }) {
    const finding = await context.read((snapshot) => findingById(memoryOptions(context), snapshot, id));
    await writePage(context, html, finding.report);
    context.offerDocument(documentOf(finding.report));
    return { ...finding.report, id };
  },
  render: ({ markdown }) => markdown,
};
