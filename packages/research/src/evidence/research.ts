import { writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { CairnError, messageOf } from "@x/common";
import type * as z from "zod";
import { findingById, saveFinding } from "../memory/findings";
import type { OperationContext } from "../operations/context";
import type { Implementation } from "../operations/operation";
import { renderMarkdown } from "../report/markdown";
import type { Report } from "../report/types";
import { writeReport } from "../report/write-report";
import type { reportInput, researchInput } from "./operations";

/** A report, and the id under which it is kept. */
export interface Answer extends Report {
  id: string;
}

async function writePage({ cwd }: OperationContext, file: string | undefined, report: Report): Promise<void> {
  if (file === undefined) return;
  const { renderHtml } = await import("../report/html/page");
  await writeFile(resolve(cwd, file), renderHtml(report)).catch((cause: unknown) => {
    throw new CairnError("invalid_input", `Could not write ${file}: ${messageOf(cause)}`, { value: file, cause });
  });
}

export const research: Implementation<z.output<typeof researchInput>, Answer> = {
  async run(context, input) {
    const { question } = input;
    const model = input.llm ? await context.model("synthesis") : undefined;
    const paths = input.paths?.map(context.path).filter(Boolean);
    return context.read(
      async (snapshot) => {
        const { hits } = await snapshot.search.search(question, {
          limit: 40,
          paths: paths?.length ? paths : undefined,
        });
        const relevantFiles = [...new Set(hits.map(({ path }) => path))];
        const files = { matched: relevantFiles.length, read: relevantFiles.length };
        const evidence = { question, excerpts: hits, links: [], unknowns: [], files };
        const report = await writeReport({
          evidence,
          snapshot,
          model,
          signal: context.signal,
          onEvent: context.onEvent,
        });
        const id = await saveFinding(context, snapshot, { report, relevantFiles }, model?.name);
        await writePage(context, input.html, report);
        const markdown = input.brief
          ? renderMarkdown(question, report.byline, report.sections.slice(1))
          : report.markdown;
        return { ...report, id, markdown };
      },
      { vectors: true },
    );
  },
  render: ({ markdown }) => markdown,
};

export const report: Implementation<z.output<typeof reportInput>, Answer> = {
  async run(context, { id, html }) {
    const finding = await context.read((snapshot) => findingById(context, snapshot, id));
    await writePage(context, html, finding.report);
    return { ...finding.report, id };
  },
  render: ({ markdown }) => markdown,
};
