import type { Report } from "../../citations/report";
import { renderPage } from "../../document/html/page";

/** A report as one self-contained page, in which each citation opens its source. It runs no script and loads nothing. */
export const renderHtml = (report: Report): string => renderPage({ ...report, title: report.question });
