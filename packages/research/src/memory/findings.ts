/*
 * A finding is a report that research wrote, saved so that it can be shown again without asking a model.
 *
 * Its id is a hash of the question and of the settings that change the answer. Every range in it is pinned when it
 * is saved (see citations/pin.ts), and the pins are checked each time it is read. If cited code has only moved, the
 * report is served with the new places. If any of it has changed, the finding is stale and is not served.
 */
import { createHash } from "node:crypto";
import { CairnError, messageOf, notify, someOf } from "@x/common";
import { openPins, type Pin, type Pins, pinOf } from "../citations/pin";
import type { Report } from "../citations/report";
import { type CitationStatus, isIntact, statusOf } from "../citations/status";
import { citedRanges, formatRange, lineAt, rangeOf } from "../document/spans";
import type { Block, SourceRange, Span } from "../document/types";
import { type FindingStore, openFindingStore } from "./finding-store";
import type { MemoryOptions, MemorySnapshot } from "./folder";
import type { Memory } from "./notes";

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

/** Replaces any earlier finding with the same key, and gives its id. If it cannot be saved, a notice says so. */
export async function saveFinding(
  options: MemoryOptions,
  snapshot: MemorySnapshot,
  finding: Finding,
  variant?: string,
): Promise<string> {
  const { report, brief = "" } = finding;
  const id = findingIdOf({ question: report.question, variant });
  const pins = openPins(snapshot);
  const snippets = report.sections.flatMap(({ blocks }) => blocks.filter((block) => block.type === "snippet"));
  const inBrief = brief ? (await loadPlaces()).placesIn(brief) : [];
  const cited = await pinAll([...citedRanges(report.sections), ...inBrief], pins);
  const uncited = await pinAll([...report.sources, ...snippets, ...report.links.map(({ to }) => lineAt(to))], pins);
  const stored: StoredFinding = { version, created: new Date().toISOString(), ...finding, cited, uncited };
  try {
    (await openFindingStore(options, snapshot)).write(id, JSON.stringify(stored));
  } catch (error) {
    notify(options, { code: "finding_not_saved", message: `The finding was not saved: ${messageOf(error)}` });
  }
  return id;
}

/** This brings in the Markdown parser, which saving a plain report does not need. */
const loadPlaces = () => import("../citations/places");

function readStored(store: FindingStore, id: string, options: MemoryOptions): StoredFinding | undefined {
  try {
    const text = idPattern.test(id) ? store.read(id) : undefined;
    if (text === undefined) return undefined;
    const stored: StoredFinding = JSON.parse(text);
    if (stored.version > version) throw new Error("it was written by a newer Cairn");
    const lists = [stored.cited, stored.uncited, stored.relevantFiles, stored.report.sections, stored.report.sources];
    if (!lists.every(Array.isArray)) throw new Error("it is damaged");
    return stored;
  } catch (error) {
    notify(options, { code: "finding_skipped", message: `Skipped the finding ${id}: ${messageOf(error)}` });
    return undefined;
  }
}

/** The report with every range at the place where its text is now. */
async function relocate(report: Report, follow: CitationStatus["follow"], pins: Pins): Promise<Report> {
  const moved = <Range extends SourceRange>(range: Range): Range => ({ ...range, ...rangeOf(follow(range) ?? range) });
  const movedSpans = (spans: Span[]) => spans.map((span) => (span.type === "citation" ? moved(span) : span));
  const movedBlock = (block: Block): Block =>
    block.type === "snippet"
      ? moved(block)
      : { ...block, spans: movedSpans(block.spans), ...(block.cells && { cells: block.cells.map(movedSpans) }) };
  const { parsePins, withPins } = await import("../citations/pin-comment");
  const { replacePlaces } = await loadPlaces();
  // Read again, since the lines around a citation may have changed.
  const citations = await pins.citeAll(report.citations.map(moved));
  // Some sections are only on the page, and the Markdown does not pin what they cite.
  const pinned = new Set(parsePins(report.markdown).map(moved).map(formatRange));
  const inText = citations.filter((citation) => pinned.has(formatRange(citation)));
  return {
    ...report,
    markdown: withPins(replacePlaces(report.markdown, follow), inText),
    sources: report.sources.filter(follow).map(moved),
    sections: report.sections.map((section) => ({ ...section, blocks: section.blocks.map(movedBlock) })),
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
  status: CitationStatus,
  pins: Pins,
): Promise<Finding> {
  const { replacePlaces } = await loadPlaces();
  const others = await statusOf(uncited, pins);
  const follow = (range: SourceRange) => status.follow(range) ?? others.follow(range);
  return { report: await relocate(report, follow, pins), brief: brief && replacePlaces(brief, follow), relevantFiles };
}

/**
 * The earlier answer to a question, if all that it cites is unchanged. One that cites nothing is never recalled,
 * since nothing could tell that it had gone stale; nor is one whose model failed.
 */
export async function recallFinding(options: MemoryOptions, snapshot: MemorySnapshot, key: FindingKey) {
  const id = findingIdOf(key);
  const stored = readStored(await openFindingStore(options, snapshot), id, options);
  if (!stored || stored.report.modelError) return undefined;
  const pins = openPins(snapshot);
  const status = await statusOf(stored.cited, pins);
  return status.state === "current"
    ? { id, created: stored.created, ...(await refreshed(stored, status, pins)) }
    : undefined;
}

/** The finding with an id. It is an error if there is none, or if it is stale. */
export async function findingById(options: MemoryOptions, snapshot: MemorySnapshot, id: string): Promise<Finding> {
  const stored = readStored(await openFindingStore(options, snapshot), id, options);
  if (!stored) throw new CairnError("not_found", `No finding has the id ${id}. Ask the question again.`, { value: id });
  const pins = openPins(snapshot);
  const status = await statusOf(stored.cited, pins);
  if (status.state !== "stale") return refreshed(stored, status, pins);
  const changed = someOf(status.citations.filter((citation) => !isIntact(citation)).map(formatRange), 3);
  throw new CairnError("not_found", `The finding ${id} is stale: ${changed} changed. Ask the question again.`, {
    value: id,
  });
}

/** Every finding, stale ones too, each under its question. */
export async function readFindings(options: MemoryOptions, snapshot: MemorySnapshot): Promise<Memory[]> {
  const store = await openFindingStore(options, snapshot);
  const pins = openPins(snapshot);
  const findings: Memory[] = [];
  for (const id of store.ids()) {
    const stored = readStored(store, id, options);
    if (!stored) continue;
    const { state, citations } = await statusOf(stored.cited, pins);
    findings.push({ id, kind: "finding", text: stored.report.question, created: stored.created, state, citations });
  }
  return findings;
}

/** Whether there was such a finding. */
export async function forgetFinding(options: MemoryOptions, snapshot: MemorySnapshot, id: string): Promise<boolean> {
  const store = await openFindingStore(options, snapshot);
  const known = store.ids().includes(id);
  if (known) store.remove(id);
  return known;
}
