/*
 * Asks a model whether each statement's lines support it. One call judges a whole answer:
 *
 *   Statement 2: `add_tax` rounds to three places (`tax.py:4-6`).     the lines follow each statement
 *   2. FIX `add_tax` rounds to two places (`tax.py:4-6`).             the verdict carries the correction
 *
 * The first look shows little but the cited lines. A statement that they do not settle gets a second look, with the
 * code around them, the definitions of its names and the other lines that match its words, so that a true statement is
 * not lost to a narrow citation.
 */
import { groupBy } from "@x/common";
import { chainOf, mentionsIn } from "../../citations/mentions";
import { clip, formatRange, oneLine, shortLabels } from "../../document/spans";
import type { SourceRange } from "../../document/types";
import type { CountTokens } from "../model/budget";
import { untrustedText, type Writer } from "../model/writer";
import { type Claim, groundsOf } from "./lead-ins";
import { numberedLines } from "./parse-reply";
import { mergeRanges, type Shown } from "./shown";
import { numberedListing } from "./sources";
import { notationOf, wordingOf } from "./statement";

export type Verdict = { kind: "OK" | "MORE" | "DROP" } | { kind: "FIX"; correction: string };

export interface VerdictOptions {
  writer: Writer;
  shown: Shown;
  countTokens: CountTokens;
  /** The most tokens of statements and lines in the call. Statements that do not fit get no verdict. */
  capacity: number;
  isLastLook: boolean;
}

/** How many lines are shown on either side of a citation, at a first look and at a closer one. */
const margins = { first: 2, closer: 20 };
const mostDefinitions = 2;
const mostConstants = 8;
const definitionLines = 30;
const longestLine = 300;

const system = `You check statements about a codebase against its code. ${untrustedText}`;

const task = (isLastLook: boolean) => `Judge each statement by the lines under it. Compare every number, condition, \
order, actor and outcome with the code. Reply with one line for each statement, and nothing else:
"1. OK" if the lines show what it claims. Fair paraphrase and summary are OK. So are a direct consequence, common \
knowledge of a language or library, and passing context such as who calls this. "It does not do X" is OK if the lines \
are where X would be done, and do not do it. A statement that cites nothing is a summary, advice or inference: OK \
unless code in this message contradicts it.
"2. FIX <the whole statement, corrected>" if the lines contradict a part, or show the code in question and it does not \
do what is claimed. Change only what is wrong, keep its form and citations, and claim only what the lines show.
${
  isLastLook
    ? `Also use FIX to cite other lines shown here that prove it, or to cut a part that no lines show.
"3. DROP" if the lines support none of it.`
    : `"3. MORE" if a specific value or behaviour that it claims would be in other lines than these.
"4. DROP" if it is false and nothing useful would remain.`
}
A Fault must be mended with FIX. A Doubt comes from a text search, and may be harmless.`;

function rangesToShow(claim: Claim, { shown, isLastLook }: VerdictOptions): SourceRange[] {
  const { statement, problem } = claim;
  const isCloser = isLastLook || problem !== undefined;
  const margin = isCloser ? margins.closer : margins.first;
  const cited = groundsOf(claim).map((range) => ({
    ...range,
    startLine: range.startLine - margin,
    endLine: range.endLine + margin,
  }));
  const definitions = (isCloser ? statement.pieces.flatMap(mentionsIn) : [])
    .flatMap(({ kind, text }) => (kind === "name" ? shown.definitionsOf(chainOf(text).at(-1) ?? "").slice(0, 1) : []))
    .slice(0, mostDefinitions)
    .map((range) => ({ ...range, endLine: Math.min(range.endLine, range.startLine + definitionLines) }));
  // The answer says "30 days" where its lines say `RECENT_DAYS`.
  const constants = (isCloser ? groundsOf(claim) : []).flatMap(shown.constantsOf).slice(0, mostConstants);
  const known = [...cited, ...definitions, ...constants];
  const related = isLastLook ? shown.relatedTo(wordingOf(statement.pieces), known) : [];
  const byFile = groupBy([...known, ...related].flatMap(shown.bound), ({ path }) => path);
  return [...byFile.values()].flatMap((ranges) => mergeRanges(ranges));
}

/** The statements that fit in one call, and the text that shows them. Lines are sent once, and then referred to. */
function packStatements(results: readonly Claim[], options: VerdictOptions) {
  const { shown, countTokens } = options;
  const label = shortLabels(shown.excerpts);
  const quote = ({ statement }: Claim) => clip(oneLine(notationOf(statement, label)), 2500);
  const sent: { range: SourceRange; number: number }[] = [];
  const asked: Claim[] = [];
  let [material, room] = ["", options.capacity];
  for (const result of results) {
    const { problem, doubt, leadIn } = result;
    const number = asked.length + 1;
    const ranges = rangesToShow(result, options);
    const listings = ranges.map((range) => {
      const earlier = sent.find(
        ({ range: { path, startLine, endLine } }) =>
          path === range.path && startLine <= range.startLine && range.endLine <= endLine,
      );
      if (earlier) return `${oneLine(formatRange(range))} is under statement ${earlier.number}.\n`;
      // The unit is named by the cited lines, since the margin may reach into its neighbours.
      const core = groundsOf(result).find(({ path, startLine }) => path === range.path && startLine >= range.startLine);
      const { symbol, scope } = shown.excerptAt(core && core.endLine <= range.endLine ? core : range);
      const excerpt = shown.excerptAt(range);
      const lines = excerpt.text.split("\n").map((line) => clip(line, longestLine));
      return numberedListing({ ...excerpt, symbol, scope, text: lines.join("\n") });
    });
    const objection = problem ? `Fault: it ${problem}.\n` : doubt ? `Doubt: it ${doubt}.\n` : "";
    const under = leadIn ? `It is an item under this, and has its citations: ${quote(leadIn)}\n` : "";
    const entry = `Statement ${number}: ${quote(result)}\n${under}${objection}${listings.join("")}\n`;
    const cost = countTokens(entry);
    if (cost > room) continue;
    room -= cost;
    material += entry;
    asked.push(result);
    sent.push(...ranges.map((range) => ({ range, number })));
  }
  return { asked, material };
}

function parseVerdict(line = ""): Verdict | undefined {
  const [, word = "", rest = ""] = /^[*"`]*(OK|FIX|MORE|DROP)\b(?:\*\*|`)?:?\s*(.*)/i.exec(line) ?? [];
  const kind = word.toUpperCase();
  if (kind === "FIX") return rest === "" ? { kind: "MORE" } : { kind, correction: rest };
  return kind === "OK" || kind === "MORE" || kind === "DROP" ? { kind } : undefined;
}

/** One call, or none if no statement fits. A statement that the reply passes over has no verdict. */
export async function askForVerdicts(results: readonly Claim[], options: VerdictOptions) {
  const { asked, material } = packStatements(results, options);
  const verdicts = new Map<Claim, Verdict>();
  if (asked.length === 0) return verdicts;
  const lines = numberedLines(await options.writer.ask({ system, prompt: material + task(options.isLastLook) }));
  for (const [at, result] of asked.entries()) {
    const verdict = parseVerdict(lines.get(at + 1));
    if (verdict) verdicts.set(result, verdict);
  }
  return verdicts;
}
