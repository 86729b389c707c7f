import type { Block, Section, SectionKind } from "./types";

/** The heading of each kind of section. */
export const sectionTitles = {
  overview: "Overview",
  wording: "How the question was read",
  explanation: "Explanation",
  components: "Core components",
  flow: "Flow and usage",
  configuration: "Configuration",
  recommendation: "Recommendation",
  trace: "Stack trace, innermost frame first",
  messages: "Where the messages come from",
  history: "History",
  related: "Also relevant",
  links: "How they connect",
  files: "Key files",
  tests: "Tests",
  unknowns: "Unknowns",
  removed: "Removed by the checks",
  nothing_found: "Nothing relevant found",
} as const satisfies Record<SectionKind, string>;

const kindsByTitle = new Map<string, SectionKind>(
  Object.entries(sectionTitles).map(([kind, title]) => [title, kind as SectionKind]),
);

export const section = (kind: SectionKind, blocks: Block[]): Section => ({ kind, title: sectionTitles[kind], blocks });

/** Whether a model's answer is among the sections. It must be read first, so the byline then goes to the foot. */
export const holdsAnswer = (sections: readonly Section[]): boolean =>
  sections.some((each) => kindOf(each) === "overview");

/** What a section is for. Reports that version 0.1.0 stored have no kinds, so theirs are told by their titles. */
export const kindOf = ({ kind, title }: Pick<Section, "kind" | "title">): SectionKind | undefined =>
  kind ?? kindsByTitle.get(title);
