// Cuts Markdown and reStructuredText at their headings.
import type { LineTable } from "@x/common";
import { fits, type Label, lengthOf, paragraphs, type SourceText, type Span, trim } from "./spans";

export interface Heading {
  line: number;
  level: number;
  title: string;
}

const MAX_HEADING_LENGTH = 300;

/** One span for each heading, or several if its section is long. The enclosing headings are its scope. */
export function cutSections(source: SourceText, headings: Heading[]): Span[] {
  const endBefore = (index: number) => (headings[index]?.line ?? source.lines.count + 1) - 1;
  const sections: Span[] = [{ first: 1, last: endBefore(0), label: { kind: "text" } }];
  let open: Heading[] = [];
  for (const [index, heading] of headings.entries()) {
    open = open.filter(({ level }) => level < heading.level);
    const scope = open.map(({ title }) => title).join(".");
    const label: Label = { kind: "section", symbol: heading.title, ...(scope && { scope }) };
    sections.push({ first: heading.line, last: endBefore(index + 1), label });
    open.push(heading);
  }
  return sections.flatMap((section) => {
    const range = trim(source, section);
    const isWhole = range && lengthOf(range) <= source.maxUnitLines && fits(source, range.first, range.last);
    return isWhole ? [{ ...section, ...range }] : paragraphs(source, section);
  });
}

/** `#` and underlined headings, outside front matter and code fences. */
export function markdownHeadings(lines: LineTable): Heading[] {
  const headings: Heading[] = [];
  const frontMatter = /^---\n.*?\n(?:---|\.\.\.)$/ms.exec(lines.text.startsWith("---\n") ? lines.text : "");
  let fence = "";
  for (let line = frontMatter ? lines.lineAt(frontMatter[0].length) + 1 : 1; line <= lines.count; line += 1) {
    const text = lines.slice(line).trimEnd();
    if (fence) {
      if (text.trimStart().startsWith(fence) && /^\s*[`~]+$/.test(text)) fence = "";
      continue;
    }
    if (text.length > MAX_HEADING_LENGTH) continue;
    fence = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(text)?.[1] ?? "";
    const [, marks, title] = /^ {0,3}(#{1,6})\s+(.+?)(?:\s+#+)?$/.exec(text) ?? [];
    if (marks && title) headings.push({ line, level: marks.length, title });
    else if (!fence && /^ {0,3}[^\s>|*-]/.test(text) && (line === 1 || lines.isBlank(line - 1))) {
      const underline = /^(?:=+|-{2,}) *$/.exec(lines.slice(line + 1))?.[0];
      if (underline) headings.push({ line, level: underline.startsWith("=") ? 1 : 2, title: text.trim() });
    }
  }
  return headings;
}

/** In reStructuredText, a style of underline takes its level from the order in which it first appears. */
export function rstHeadings(lines: LineTable): Heading[] {
  const headings: Heading[] = [];
  const styles: string[] = [];
  const isRule = (text: string) => text.length <= MAX_HEADING_LENGTH && /^([=\-~^"'`#*+_:.])\1+$/.test(text);
  for (let line = 1; line < lines.count; line += 1) {
    const underline = lines.slice(line + 1).trimEnd();
    const title = lines.slice(line).trim();
    if (!isRule(underline) || !title || isRule(title) || underline.length < title.length) continue;
    const hasOverline = line > 1 && lines.slice(line - 1).trimEnd() === underline && headings.at(-1)?.line !== line - 2;
    const style = underline.slice(0, hasOverline ? 2 : 1);
    if (!styles.includes(style)) styles.push(style);
    headings.push({ line: hasOverline ? line - 1 : line, level: styles.indexOf(style), title });
  }
  return headings;
}
