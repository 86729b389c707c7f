/*
 * The checks that need no model. They mend what they can, and report the rest at one of two strengths:
 *
 * - A `problem` is certain, such as a name that no file has. The statement must be rewritten, or it is removed.
 * - A `doubt` may be innocent, such as a route that the code puts together from parts. The statement stays only if
 *   the model that checks meaning, told of the doubt, finds it supported.
 */
import { clip } from "@x/common";
import { holdsName, holdsText } from "../../citations/holds";
import { chainOf, type Mention, mentionsIn, pointsAtLines, wordsOf } from "../../citations/mentions";
import { cite, formatRange } from "../../document/spans";
import type { SourceRange } from "../../document/types";
import type { Excerpt } from "../evidence/types";
import type { Facts } from "./facts";
import { findQuote } from "./quotes";
import type { Shown } from "./shown";
import { citationsOf, isClaim, type Piece, replaceCitations, type Statement, wordingOf } from "./statement";

export interface CheckOptions {
  facts: Facts;
  shown: Shown;
  question: string;
  /** What the statement before this one cites. */
  citedBefore?: readonly SourceRange[];
}

/** Each reason is worded to follow "a statement that". */
interface Objection {
  problem?: string;
  doubt?: string;
}

/** A statement as code mended it, and what is still wrong with it. */
export interface CheckResult extends Objection {
  statement: Statement;
}

const longestStatement = 2000;
/** A citation that misses a name by this many lines, or fewer, is widened to take it in. */
const nearMiss = 5;

/** A name as a reason may repeat it: short, and with nothing that could read as a citation. */
const quoted = (text: string) => `"${clip(text.replace(/[^\p{L}\p{N}_$./-]+/gu, " ").trim(), 60)}"`;

/** Frameworks derive environment variables, flags and dotted keys, so the source may never spell them whole. */
const mayBeDerived = (name: string) => /^[A-Z\d_]+$|[.-]/.test(name);

async function objectTo({ kind, text, isQuoted }: Mention, { facts, question }: CheckOptions): Promise<Objection> {
  if (kind === "quote") {
    const isKnown = facts.shows(text) || (await facts.isRoute(text));
    return isKnown ? {} : { doubt: `quoted ${quoted(text)}, which is not in the lines read` };
  }
  if (kind === "address")
    return facts.shows(text) ? {} : { problem: "gave a web address that is not in the lines read" };
  const exists =
    kind === "path"
      ? facts.filesAt(text).length > 0 || facts.shows(text)
      : (await facts.hasWords(chainOf(text))) && (await facts.hasWords(wordsOf(text)));
  if (exists) return {};
  if (exists === undefined)
    return { doubt: `named ${quoted(text)}, which could not be checked within the limit on look-ups` };
  const reason = `named ${quoted(text)}, which ${kind === "path" ? "is not an indexed file" : "was not found in the index"}`;
  if (isQuoted) return { doubt: `${reason}, and so can only be a proposal or an example` };
  const isPlausible = question.includes(text) || ((kind === "path" || mayBeDerived(text)) && facts.showsParts(text));
  return isPlausible ? { doubt: reason } : { problem: reason };
}

function holds(excerpt: Excerpt, { kind, text }: Mention, facts: Facts): boolean {
  if (kind === "path") return facts.filesAt(text).includes(excerpt.path) || excerpt.text.includes(text);
  return kind === "name" ? holdsName(excerpt, text, { anySpelling: true }) : holdsText(excerpt.text, text);
}

/** Each run of citations, with the names and paths since the run before it. */
function clausesOf(pieces: readonly Piece[]): { mentions: Mention[]; ranges: SourceRange[] }[] {
  const clauses: ReturnType<typeof clausesOf> = [{ mentions: [], ranges: [] }];
  for (const piece of pieces) {
    const mentions = mentionsIn(piece).filter(
      ({ kind, isQuoted }) => (kind === "name" || kind === "path") && !isQuoted,
    );
    if (mentions.length > 0 && clauses.at(-1)?.ranges.length) clauses.push({ mentions: [], ranges: [] });
    clauses.at(-1)?.mentions.push(...mentions);
    clauses.at(-1)?.ranges.push(...citationsOf({ pieces: [piece] }));
  }
  return clauses.filter(({ ranges }) => ranges.length > 0);
}

/** The least widening of a range, within what was shown, that makes it hold a mention. */
function widenTo(mention: Mention, range: SourceRange, { shown, facts }: CheckOptions): SourceRange | undefined {
  for (let by = 1; by <= nearMiss; by++) {
    for (const wider of [
      { ...range, startLine: range.startLine - by },
      { ...range, endLine: range.endLine + by },
    ]) {
      const [part, another] = shown.bound(wider);
      if (part && !another && holds(shown.excerptAt(part), mention, facts)) return part;
    }
  }
  return undefined;
}

/** A run of citations must hold something that its own clause names. A near miss is mended. */
function matchNames(statement: Statement, options: CheckOptions): CheckResult {
  const { shown, facts } = options;
  const widened = new Map<string, SourceRange>();
  let doubt: string | undefined;
  for (const { mentions, ranges } of clausesOf(statement.pieces)) {
    const last = mentions.at(-1);
    const isHeld = (mention: Mention) => ranges.some((range) => holds(shown.excerptAt(range), mention, facts));
    if (!last || mentions.some(isHeld)) continue;
    const [mend] = mentions.flatMap((mention) =>
      ranges.flatMap((range) => {
        const wider = widenTo(mention, range, options);
        return wider ? [{ range, wider }] : [];
      }),
    );
    if (mend) widened.set(formatRange(mend.range), mend.wider);
    else doubt ??= `cited lines that do not hold ${quoted(last.text)}`;
  }
  const pieces = replaceCitations(statement.pieces, (range) => [widened.get(formatRange(range)) ?? range]);
  return { statement: { ...statement, pieces }, doubt };
}

/** A code block passes by gaining a citation of the lines that it copies. Of several copies, it means the one just cited. */
function checkQuote(statement: Statement, { shown, citedBefore = [] }: CheckOptions): CheckResult {
  const code = wordingOf(statement.pieces);
  for (const excerpt of [...citedBefore.map(shown.excerptAt), ...shown.excerpts]) {
    const found = findQuote(code, excerpt);
    if (!found) continue;
    const { path, startLine } = excerpt;
    const place = cite({ path, startLine: startLine + found.first, endLine: startLine + found.last });
    return { statement: { ...statement, pieces: [{ type: "code", text: code }, place] } };
  }
  return { statement, problem: "quoted code that is not in the lines read" };
}

function problemOfForm({ pieces }: Statement): string | undefined {
  const wording = wordingOf(pieces);
  if (wording.length > longestStatement) return `ran to more than ${longestStatement} characters`;
  if (pieces.some((piece) => piece.type !== "citation" && piece.type !== "code" && piece.text.includes("`")))
    return "left a code span open";
  return pointsAtLines(wording) ? "gave line numbers outside a citation" : undefined;
}

export async function checkStatement(written: Statement, options: CheckOptions): Promise<CheckResult> {
  if (written.form === "quote") return checkQuote(written, options);
  // Only a claim keeps its citations, and only the parts of them that were shown.
  const pieces = replaceCitations(written.pieces, (range) => (isClaim(written) ? options.shown.bound(range) : []));
  const bounded = { ...written, pieces };
  if (isClaim(written) && citationsOf(written).length > 0 && citationsOf(bounded).length === 0)
    return { statement: bounded, problem: "cited lines that the model was not shown" };

  const { statement, doubt: misplaced } = matchNames(bounded, options);
  const objections: Objection[] = [{ problem: problemOfForm(statement) }];
  for (const mention of pieces.flatMap(mentionsIn)) {
    // To say that something was not found, one has to name it.
    if (written.form === "unknown" && options.question.includes(mention.text)) continue;
    objections.push(await objectTo(mention, options));
  }
  const problem = objections.find((objection) => objection.problem)?.problem;
  // Headings and unknowns claim nothing, so there is nothing in them for a model to confirm.
  const doubt = isClaim(written) ? (misplaced ?? objections.find((objection) => objection.doubt)?.doubt) : undefined;
  return { statement, problem, doubt };
}
