import { renderHtml as renderReport } from "../answer/report/html";
import type { Report } from "../citations/report";
import { checkFields, kinds } from "./arguments";

const reportFields = {
  question: kinds.string,
  byline: kinds.string,
  sections: kinds.objects,
  citations: kinds.objects,
};

/** A report as one self-contained page, in which each citation opens its source. It runs no script and loads nothing. */
export function renderHtml(report: Report): string {
  checkFields("report", report, reportFields, Object.keys(reportFields));
  return renderReport(report);
}
