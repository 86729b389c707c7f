import { createHash } from "node:crypto";
import { CairnError, messageOf, someOf } from "@x/common";
import { openPins, type Pins, pinOf } from "../citations/pin";
import { withPins } from "../citations/pin-comment";
import { placesIn, replacePlaces } from "../citations/places";
import { isIntact, type Standing, standingOf } from "../citations/status";
import { citedRanges, formatRange, lineAt, rangeOf } from "../document/spans";
import type { Block, Pin, Report, SourceRange } from "../document/types";
import type { MemoryContext, MemorySnapshot } from "./folder";
import type { Memory } from "./notes";
import { openShelf, type Shelf } from "./shelf";

/** An answer that research gave. */
export interface Finding {
  report: Report;
  /** The brief's Markdown, if there was one. Its citations are pinned and followed like the report's. */
  brief?: string;
  /** The files that were relevant then, so that a caller can tell when a new one has appeared. */
  relevantFiles: string[];
}

/** What tells one finding from another. `variant` is whatever else changes the answer, such as the model and depth. */
export interface FindingKey {
  question: string;
  variant?: string;
}

interface StoredFinding extends Finding {
  version: number;
  created: string;
  /** What the report and the brief cite. A change to any of it makes the finding stale. */
  cited: Pin[];
  /** The other ranges in the report's data. One that changes is dropped. */
  uncited: Pin[];
}

const version = 1;
const idPattern = /^f[\da-f]{9}$/;

/** Spacing, a capital at the start and a closing question mark do not make a new question. */
export function findingIdOf({ question, variant = "" }: FindingKey): string {
  const words = question
    .replace(/[?？.\s]+$/, "")
    .trim()
    .split(/\s+/);
  const key = words.map((word, at) => (at === 0 && /^\p{Lu}\p{Ll}*$/u.test(word) ? word.toLowerCase() : word));
  return `f${createHash("sha256")
    .update(JSON.stringify([key, variant]))
    .digest("hex")
    .slice(0, 9)}`;
}

const pinAll = async (ranges: readonly SourceRange[], pins: Pins) => (await pins.citeAll(ranges)).map(pinOf);

/** Replaces any earlier finding with the same key, and gives its id. A failure to save costs a notice. */
export async function saveFinding(
  context: MemoryContext,
  snapshot: MemorySnapshot,
  finding: Finding,
  variant?: string,
): Promise<string> {
  const { report, brief = "" } = finding;
  const id = findingIdOf({ question: report.question, variant });
  const pins = openPins(snapshot.search);
  const snippets = report.sections.flatMap(({ blocks }) => blocks.filter((block) => block.type === "snippet"));
  const cited = await pinAll([...citedRanges(report.sections), ...placesIn(brief)], pins);
  const uncited = await pinAll([...report.sources, ...snippets, ...report.links.map(({ to }) => lineAt(to))], pins);
  const stored: StoredFinding = { version, created: new Date().toISOString(), ...finding, cited, uncited };
  try {
    (await openShelf(context, snapshot)).write(id, JSON.stringify(stored));
  } catch (error) {
    context.notice(`The finding was not saved: ${messageOf(error)}`);
  }
  return id;
}

function readStored(shelf: Shelf, id: string, { notice }: MemoryContext): StoredFinding | undefined {
  try {
    const text = idPattern.test(id) ? shelf.read(id) : undefined;
    if (text === undefined) return undefined;
    const stored: StoredFinding = JSON.parse(text);
    if (stored.version > version) throw new Error("it was written by a newer Cairn");
    const lists = [stored.cited, stored.uncited, stored.relevantFiles, stored.report.sections, stored.report.sources];
    if (!lists.every(Array.isArray)) throw new Error("it is damaged");
    return stored;
  } catch (error) {
    notice(`Skipped the finding ${id}: ${messageOf(error)}`);
    return undefined;
  }
}

/** The report with every range at the place where its text is now. */
async function relocate(report: Report, follow: Standing["follow"], pins: Pins): Promise<Report> {
  const moved = <Range extends SourceRange>(range: Range): Range => ({ ...range, ...rangeOf(follow(range) ?? range) });
  const movedBlock = (block: Block): Block =>
    block.type === "snippet"
      ? moved(block)
      : { ...block, spans: block.spans.map((span) => (span.type === "citation" ? moved(span) : span)) };
  // Read again, since the lines around a citation may have changed.
  const citations = await pins.citeAll(report.citations.map(moved));
  return {
    ...report,
    markdown: withPins(replacePlaces(report.markdown, follow), citations),
    sources: report.sources.filter(follow).map(moved),
    sections: report.sections.map(({ title, blocks }) => ({ title, blocks: blocks.map(movedBlock) })),
    citations,
    links: report.links.flatMap(({ kind, from, to }) => {
      const [start, end] = [follow(lineAt(from)), follow(lineAt(to))];
      if (!start || !end) return [];
      return [
        {
          kind,
          from: { ...from, path: start.path, line: start.startLine },
          to: { ...to, path: end.path, line: end.startLine },
        },
      ];
    }),
  };
}

async function refreshed(
  { report, brief, relevantFiles, uncited }: StoredFinding,
  standing: Standing,
  pins: Pins,
): Promise<Finding> {
  const others = await standingOf(uncited, pins);
  const follow = (range: SourceRange) => standing.follow(range) ?? others.follow(range);
  return { report: await relocate(report, follow, pins), brief: brief && replacePlaces(brief, follow), relevantFiles };
}

/**
 * The earlier answer to a question, if all that it cites is unchanged. One that cites nothing is never recalled,
 * since nothing could tell that it had gone stale; nor is one whose model failed.
 */
export async function recallFinding(context: MemoryContext, snapshot: MemorySnapshot, key: FindingKey) {
  const id = findingIdOf(key);
  const stored = readStored(await openShelf(context, snapshot), id, context);
  if (!stored || stored.report.modelError) return undefined;
  const pins = openPins(snapshot.search);
  const standing = await standingOf(stored.cited, pins);
  return standing.state === "current"
    ? { id, created: stored.created, ...(await refreshed(stored, standing, pins)) }
    : undefined;
}

/** The finding with an id. It is an error if there is none, or if it is stale. */
export async function findingById(context: MemoryContext, snapshot: MemorySnapshot, id: string): Promise<Finding> {
  const stored = readStored(await openShelf(context, snapshot), id, context);
  if (!stored) throw new CairnError("not_found", `No finding has the id ${id}. Ask the question again.`, { value: id });
  const pins = openPins(snapshot.search);
  const standing = await standingOf(stored.cited, pins);
  if (standing.state !== "stale") return refreshed(stored, standing, pins);
  const changed = someOf(standing.citations.filter((citation) => !isIntact(citation)).map(formatRange), 3);
  throw new CairnError("not_found", `The finding ${id} is stale: ${changed} changed. Ask the question again.`, {
    value: id,
  });
}

/** Every finding, stale ones too, each under its question. */
export async function readFindings(context: MemoryContext, snapshot: MemorySnapshot): Promise<Memory[]> {
  const shelf = await openShelf(context, snapshot);
  const pins = openPins(snapshot.search);
  const findings: Memory[] = [];
  for (const id of shelf.ids()) {
    const stored = readStored(shelf, id, context);
    if (!stored) continue;
    const { state, citations } = await standingOf(stored.cited, pins);
    findings.push({ id, kind: "finding", text: stored.report.question, created: stored.created, state, citations });
  }
  return findings;
}

/** Whether there was such a finding. */
export async function forgetFinding(context: MemoryContext, snapshot: MemorySnapshot, id: string): Promise<boolean> {
  const shelf = await openShelf(context, snapshot);
  const known = shelf.ids().includes(id);
  if (known) shelf.remove(id);
  return known;
}
