// The sections that follow a model's answer. They hold only what the answer cites, and stay short.
import { groupBy } from "@x/common";
import { roleOf } from "@x/files/roles";
import type { Citation } from "../../citations/pin";
import { kindOf, section } from "../../document/sections";
import { clip, code, commaSeparated, containsLine, item, text } from "../../document/spans";
import type { Block, Link, Section } from "../../document/types";
import { bestLinks } from "./sections";

const most = { files: 5, tests: 3, namesPerFile: 3, links: 8 };
/** With fewer than this many files or edges, a list of them adds nothing to the answer. */
const fewest = { files: 3, links: 3 };

/** For an answer with numbered steps: the calls that are written in cited lines and lead to a cited unit. */
export function citedLinks(links: readonly Link[], answer: readonly Section[], citations: readonly Citation[]): Link[] {
  const hasSteps = answer.some(({ blocks }) => blocks.some((block) => block.type === "item" && block.number));
  const isCitedUnit = (to: Link["to"]) =>
    citations.some(
      (cited) => containsLine(cited, to) || (cited.path === to.path && cited.symbol === to.name.split(".").at(-1)),
    );
  const cited = links.filter(
    ({ kind, from, to }) => kind === "calls" && citations.some((range) => containsLine(range, from)) && isCitedUnit(to),
  );
  const best = bestLinks(cited, citations, most.links);
  return hasSteps && best.length >= fewest.links ? best : [];
}

/** The most cited files first, each with the units that are cited in it. */
function fileItems(citations: readonly Citation[], limit: number): Block[] {
  const files = [...groupBy(citations, ({ path }) => path)].sort(([, a], [, b]) => b.length - a.length);
  return files.slice(0, limit).map(([path, ofFile]) => {
    const names = [...new Set(ofFile.flatMap(({ symbol }) => symbol ?? []))].slice(0, most.namesPerFile);
    const listed = commaSeparated(names.map((name) => code(clip(name, 60))));
    return item(code(path), ...(names.length > 0 ? [text(": "), ...listed] : []));
  });
}

export function citedFileSections(citations: readonly Citation[]): Section[] {
  const tests = citations.filter(({ path }) => roleOf(path) === "test");
  const files = fileItems(
    citations.filter((citation) => !tests.includes(citation)),
    most.files,
  );
  return [section("files", files.length >= fewest.files ? files : []), section("tests", fileItems(tests, most.tests))];
}

/** Whether a report that no model wrote guides its reader through a feature. */
export const isGuided = (sections: readonly Section[]): boolean =>
  sections.some((each) => kindOf(each) === "flow" || kindOf(each) === "explanation");

/**
 * The sections that Markdown and the terminal show. After a model's answer or a guide, the lists of edges and files
 * would only repeat it, so they are left to the page, which draws the edges, and to JSON.
 */
export function textSections({ model, sections }: { model?: string; sections: readonly Section[] }): Section[] {
  const repeated = model ? ["links", "files", "tests"] : isGuided(sections) ? ["links"] : [];
  return sections.filter((each) => !repeated.includes(kindOf(each) ?? ""));
}
