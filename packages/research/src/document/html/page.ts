import { createHash } from "node:crypto";
import { plural } from "@x/common";
import { kindOf } from "../sections";
import { dedent, formatRange, shortLabels } from "../spans";
import { type Group, groupsOf, isNumbered, type ListItem } from "../structure";
import type { Document, Link, Listing, Section, SourceRange, Span } from "../types";
import { diagram } from "./diagram";
import { highlight } from "./highlight";
import { html, Markup } from "./markup";
import { style } from "./style";

/** A document, with the source that its citations open and the edges that its diagram shows. */
export interface Page extends Document {
  citations: readonly Listing[];
  links: readonly Link[];
  commit?: string;
}

const mostLinesInPanel = 1000;

/** The panel of exactly that range, or else of the widest one around it. */
function panelAt(range: SourceRange, citations: readonly Listing[], exact: boolean): string | undefined {
  const around = citations.filter(
    ({ path, startLine, endLine }) => path === range.path && startLine <= range.startLine && range.endLine <= endLine,
  );
  const bySize = around.sort((a, b) => a.endLine - a.startLine - (b.endLine - b.startLine));
  const chosen = bySize.at(exact ? 0 : -1);
  return chosen && `#source-${citations.indexOf(chosen) + 1}`;
}

function listing(highlighted: readonly Markup[][], firstLine: number, marked?: SourceRange): Markup {
  const lines = highlighted.map((tokens, at) => {
    const line = firstLine + at;
    const cited = marked && marked.startLine <= line && line <= marked.endLine;
    return html`<span class="${cited ? "line cited" : "line"}" data-line="${line}">${tokens}</span>`;
  });
  return html`<pre tabindex="0"><span class="lines">${lines}</span></pre>`;
}

function renderSpans(spans: readonly Span[], { citations }: Page): Markup[] {
  const label = shortLabels(citations);
  return spans.map((span) => {
    if (span.type === "citation") {
      const panel = panelAt(span, citations, true) ?? "#closed";
      return html`<a class="cite" href="${panel}" title="${formatRange(span)}">${label(span)}</a>`;
    }
    if (span.type === "code") return html`<code>${span.text}</code>`;
    return span.type === "strong" ? html`<strong>${span.text}</strong>` : html`${span.text}`;
  });
}

function renderList(items: readonly ListItem[], page: Page): Markup {
  const entries = items.map(({ block, children }) => {
    const content = [renderSpans(block.spans, page), children.length > 0 ? renderList(children, page) : ""];
    return block.number === undefined ? html`<li>${content}</li>` : html`<li value="${block.number}">${content}</li>`;
  });
  return isNumbered(items) ? html`<ol>${entries}</ol>` : html`<ul>${entries}</ul>`;
}

function renderGroup(group: Group, page: Page): Markup {
  if (group.type === "list") return renderList(group.items, page);
  if (group.type === "table") {
    const header = group.header.map((cell) => html`<th>${renderSpans(cell, page)}</th>`);
    const rows = group.rows.map(
      (row) => html`<tr>${row.map((cell) => html`<td>${renderSpans(cell, page)}</td>`)}</tr>`,
    );
    return html`<div class="table"><table><thead><tr>${header}</tr></thead><tbody>${rows}</tbody></table></div>`;
  }
  const { block } = group;
  if (block.type === "snippet") return listing(highlight(block.text.split("\n"), block.language), block.startLine);
  const content = renderSpans(block.spans, page);
  return block.type === "heading" ? html`<h3>${content}</h3>` : html`<p>${content}</p>`;
}

function renderSection(section: Section, number: number, page: Page): Markup {
  const { title, blocks } = section;
  const { links, citations } = page;
  const figure =
    kindOf(section) === "links" && links.length > 0 ? diagram(links, (line) => panelAt(line, citations, false)) : "";
  return html`<section id="section-${number}"><h2>${title}</h2>${figure}
${groupsOf(blocks).map((group) => renderGroup(group, page))}</section>\n`;
}

/** CSS shows the panel that the address names, so the page needs no script. */
function renderPanel(citation: Listing, at: number): Markup {
  const { before, after } = citation.context;
  const lines = [...before, ...citation.text.split("\n"), ...after];
  const more = lines.length - mostLinesInPanel;
  const shown = dedent(lines.slice(0, mostLinesInPanel)).split("\n");
  // The lines before may start inside a comment, and must not colour the cited ones.
  const parts = [shown.slice(0, before.length), shown.slice(before.length)];
  const highlighted = parts.flatMap((part) => highlight(part, citation.language));
  return html`<aside id="source-${at + 1}"><header>${formatRange(citation)}<a href="#closed">Close</a></header>
${listing(highlighted, citation.startLine - before.length, citation)}
${more > 0 ? html`<p>and ${plural(more, "more line")}</p>` : ""}</aside>\n`;
}

/** One HTML file that needs nothing else. Its content security policy allows only its own style sheet. */
export function renderPage(page: Page): string {
  const { title, byline, sections, citations, commit } = page;
  const styleHash = createHash("sha256").update(style).digest("base64");
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-${styleHash}'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title><style>${new Markup(style)}</style></head>
<body><main><div class="brand">Cairn report</div><h1>${title}</h1><p class="byline">${byline}</p>
<nav>${sections.map(({ title }, at) => html`<a href="#section-${at + 1}">${title}</a>`)}</nav>
${sections.map((section, at) => renderSection(section, at + 1, page))}
${commit ? html`<footer>Indexed with commit <code>${commit.slice(0, 12)}</code> checked out.</footer>` : ""}</main>
${citations.map(renderPanel)}</body></html>
`.source;
}
