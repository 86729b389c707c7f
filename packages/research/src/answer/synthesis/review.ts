/*
 * Takes an answer's statements through both kinds of check: those of code (`check.ts`), and then at most two calls
 * in which a model compares each claim with its lines (`verdicts.ts`). A correction must pass the code's checks too.
 * If the model fails, what code objected to is removed, and the rest is kept and counted as unchecked.
 */
import { cite, text } from "../../document/spans";
import type { Checks, SourceRange } from "../../document/types";
import type { Writer } from "../model/writer";
import { type CheckOptions, type CheckResult, checkStatement } from "./check";
import { citeDefinitions } from "./cite-definitions";
import { causeOf } from "./draft";
import type { Job } from "./job";
import { type Claim, groundsOf, leadInOf } from "./lead-ins";
import { parseInline } from "./parse-inline";
import type { Shown } from "./shown";
import {
  border,
  citationsOf,
  isClaim,
  notationOf,
  type Piece,
  replaceCitations,
  type Statement,
  wordingOf,
} from "./statement";
import { askForVerdicts, type Verdict } from "./verdicts";

/** The model that checks meaning. */
export interface Checker {
  name: string;
  writer: Writer;
  capacity: number;
}

/** One statement on its way through the checks. A `disputed` one was found wanting, and is not yet mended. */
export interface Reviewed extends Claim {
  written: Statement;
  state: "unchecked" | "disputed" | "supported" | "corrected" | "dropped";
}

/** A ceiling on each call, whatever the model's context. An answer of the usual length needs about half of it. */
const mostTokensPerCall = 16_000;

const isConfirmed = ({ state }: Reviewed) => state === "supported" || state === "corrected";

export const isKept = (entry: Reviewed): boolean =>
  isConfirmed(entry) || (entry.state === "unchecked" && !entry.problem && !entry.doubt);

/** The checks that need no model. */
export async function checkByCode(job: Job, statements: readonly Statement[], shown: Shown): Promise<Reviewed[]> {
  const entries: Reviewed[] = [];
  const seen = new Set<string>();
  for (const written of citeDefinitions(statements, shown)) {
    // Small models loop. A short statement, such as a label, may fairly come twice.
    const notation = notationOf(written);
    if (citationsOf(written).length > 0 && seen.has(notation)) continue;
    seen.add(notation);
    const before = entries.findLast(({ statement }) => statement.form !== "quote");
    const result = await checkStatement(written, { ...job, shown, citedBefore: before && groundsOf(before) });
    entries.push({ ...result, leadIn: leadInOf(written, entries), written, state: "unchecked" });
  }
  return entries;
}

/** The statement, with these citations at its end if it has none. */
function citing(statement: Statement, ranges: readonly SourceRange[]): Statement {
  if (ranges.length === 0 || citationsOf(statement).length > 0) return statement;
  const citations = ranges.flatMap((range, at) => [text(at === 0 ? " (" : ", "), cite(range)]);
  return { ...statement, pieces: [...statement.pieces, ...citations, text(")")] };
}

/** A correction takes the place of its statement. It keeps the row's cells, and the citations if it gives none. */
function correctedStatement(job: Job, statement: Statement, correction: string): Statement {
  const cells = statement.form === "row" ? correction.replace(/^\| ?| ?\|$/g, "").split(" | ") : [correction];
  const pieces: Piece[] = cells.flatMap((cell) => [border, ...parseInline(cell, job.isFile)]).slice(1);
  return citing({ ...statement, pieces }, citationsOf(statement));
}

const claimOf = ({ pieces }: Statement) => wordingOf(replaceCitations(pieces, () => [])).trim();

async function applyVerdict(job: Job, entry: Reviewed, verdict: Verdict, options: CheckOptions, isLastLook: boolean) {
  if (verdict.kind !== "FIX") {
    const isSupported = verdict.kind === "OK" && !entry.problem;
    entry.state = isSupported ? "supported" : verdict.kind === "DROP" ? "dropped" : "disputed";
    return;
  }
  const { statement, problem, doubt } = await checkStatement(
    correctedStatement(job, entry.statement, verdict.correction),
    options,
  );
  // Taking the citation off a claim does not mend it.
  const lostCitation = citationsOf(entry.written).length > 0 && citationsOf(statement).length === 0;
  // A doubt is for the checker to settle. At its last look, its own wording counts as its verdict.
  const needsLook = !isLastLook && doubt && doubt !== entry.doubt;
  if (problem || lostCitation || needsLook) entry.state = "disputed";
  else {
    entry.state = claimOf(statement) === claimOf(entry.statement) ? "supported" : "corrected";
    entry.statement = statement;
  }
}

/** Has the checker judge every claim, and look again at those that it could not settle. It updates `entries`. */
export async function checkMeaning(job: Job, entries: readonly Reviewed[], shown: Shown, checker: Checker) {
  const capacity = Math.min(checker.capacity, mostTokensPerCall);
  let open = entries.filter(({ statement }) => isClaim(statement));
  try {
    for (const isLastLook of [false, true]) {
      if (open.length === 0) return;
      const step = isLastLook ? "Looking closer at disputed statements" : "Checking each statement against its lines";
      job.onEvent?.({ type: "progress", step });
      const { countTokens } = job;
      const verdicts = await askForVerdicts(open, { writer: checker.writer, shown, countTokens, capacity, isLastLook });
      if (verdicts.size === 0) break;
      for (const entry of open) {
        const verdict = verdicts.get(entry);
        if (verdict) await applyVerdict(job, entry, verdict, { ...job, shown }, isLastLook);
      }
      open = open.filter(({ state }) => state === "disputed" || state === "unchecked");
    }
    if (open.some((entry) => entry.state === "unchecked" && isKept(entry)))
      job.gaps.push(`${checker.name} gave no verdict on some statements, so their meaning was not checked.`);
  } catch (error) {
    job.signal?.throwIfAborted();
    job.gaps.push(`${checker.name} could not finish checking the statements against their lines: ${causeOf(error)}`);
  }
}

/** "This class…" after a removed sentence would seem to be about whatever came before that. */
const leansBack = (statement: Statement) =>
  statement.form === "continues" &&
  citationsOf(statement).length === 0 &&
  /^\s*(This|These|It|Its|They|That)\b/.test(wordingOf(statement.pieces));

/** What stands in for a removed statement, where the statements after it would otherwise be misread. */
function placeholderFor(statement: Statement, next: Statement | undefined): Statement[] {
  const saying = (words: string) => [{ ...statement, pieces: [text(words)] }];
  if (statement.form === "title" || statement.form === "heading") return saying("Further details");
  if (statement.number !== undefined) return saying("(This step was removed: the checks could not confirm it.)");
  const hasChildren = statement.form === "item" && (next?.depth ?? 0) > (statement.depth ?? 0);
  return hasChildren ? saying("(This point was removed: the checks could not confirm it.)") : [];
}

/** The statements that stay, and how many claims got which check. The others are added to `job.removed`. */
export function keepSound(job: Job, entries: readonly Reviewed[]) {
  const statements: Statement[] = [];
  const counts: Omit<Checks, "model"> = { supported: 0, corrected: 0, uncited: 0, unchecked: 0 };
  let [lastLost, openingLost] = [false, false];
  const lost = new Set<CheckResult | undefined>();
  for (const [at, entry] of entries.entries()) {
    const { state } = entry;
    // The sentence that gave an item its citations may have gone.
    const statement = lost.has(entry.leadIn) ? citing(entry.statement, groundsOf(entry)) : entry.statement;
    const dangles: boolean = lastLost && leansBack(statement);
    lastLost = dangles || !isKept(entry);
    if (lastLost) {
      lost.add(entry);
      const objection = isKept(entry) ? "went on about a removed statement" : (entry.problem ?? entry.doubt);
      job.removed.push({ text: notationOf(entry.written), reason: objection ?? "was not supported by the code" });
      statements.push(...placeholderFor(statement, entries[at + 1]?.statement));
    } else {
      statements.push(openingLost && statement.form === "continues" ? { ...statement, form: "opens" } : statement);
      const isCited = groundsOf(entry).length > 0;
      if (state === "corrected") counts.corrected++;
      else if (state === "supported") counts[isCited ? "supported" : "uncited"]++;
      else if (isClaim(statement)) counts.unchecked++;
    }
    openingLost = lastLost && (openingLost || statement.form === "opens");
  }
  return { statements, counts };
}
