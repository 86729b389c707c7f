import { clip } from "@x/common";
import { holdsName, holdsText } from "../../citations/holds";
import { chainOf, givesLines, type Mention, mentionsIn, wordsOf } from "../../citations/mentions";
import type { Excerpt } from "../evidence/types";
import type { Facts } from "./facts";
import { findQuote } from "./quotes";
import type { Source } from "./sources";
import { type Piece, referencesOf, type Statement, wordingOf } from "./statement";

export interface CheckOptions {
  facts: Facts;
  /** What the statement may cite, by number. */
  citable: ReadonlyMap<number, Source>;
  question: string;
}

/** A statement that passed, or the reason it failed, worded to follow "a statement that". */
export interface CheckResult {
  statement: Statement;
  problem?: string;
}

const longestStatement = 2000;

/** A name as a reason may repeat it: short, and with nothing that could read as a citation. */
const quoted = (text: string) => `"${clip(text.replace(/[^\p{L}\p{N}_$./-]+/gu, " ").trim(), 60)}"`;

const hasStrayTick = (piece: Piece) => piece.type !== "reference" && piece.text.includes("`");

async function refute({ kind, text }: Mention, facts: Facts): Promise<string | undefined> {
  if (kind === "address") return facts.shows(text) ? undefined : "gave a web address that is not in the sources";
  if (kind === "quote") return facts.shows(text) ? undefined : "quoted text that is not in the sources";
  if (kind === "path") {
    return facts.filesAt(text).length > 0 || facts.shows(text)
      ? undefined
      : `named ${quoted(text)}, which is not an indexed file`;
  }
  const exists = (await facts.hasWords(chainOf(text))) && (await facts.hasWords(wordsOf(text)));
  if (exists === undefined) return `named ${quoted(text)}, which could not be checked within the limit on look-ups`;
  return exists ? undefined : `named ${quoted(text)}, which was not found in the index`;
}

export function holds(excerpt: Excerpt, { kind, text }: Mention, facts: Facts): boolean {
  if (kind === "path") return facts.filesAt(text).includes(excerpt.path) || excerpt.text.includes(text);
  return kind === "name" ? holdsName(excerpt, text) : holdsText(excerpt.text, text);
}

/** Runs of references, each with the mentions since the run before it. */
function clausesOf(pieces: readonly Piece[]): { mentions: Mention[]; numbers: number[] }[] {
  const clauses = [{ mentions: [] as Mention[], numbers: [] as number[] }];
  for (const piece of pieces) {
    const mentions = mentionsIn(piece);
    if (mentions.length > 0 && clauses.at(-1)?.numbers.length) clauses.push({ mentions: [], numbers: [] });
    clauses.at(-1)?.mentions.push(...mentions);
    if (piece.type === "reference") clauses.at(-1)?.numbers.push(piece.number);
  }
  return clauses;
}

/** The mention beside a run of citations must be in one of them, and each must hold something that the statement names. */
function misplacedCitation({ pieces }: Statement, { citable, facts }: CheckOptions): string | undefined {
  const all = pieces.flatMap(mentionsIn);
  for (const { mentions, numbers } of clausesOf(pieces)) {
    const beside = mentions.at(-1) ?? all[0];
    const cited = numbers.flatMap((number) => citable.get(number)?.excerpt ?? []);
    if (!beside || cited.length === 0) continue;
    const supported = cited.some((excerpt) => holds(excerpt, beside, facts));
    if (supported && cited.every((excerpt) => all.some((mention) => holds(excerpt, mention, facts)))) continue;
    return `cited lines that do not hold ${beside.kind === "quote" ? "its quotation" : quoted(beside.text)}`;
  }
  return undefined;
}

/** A code block passes by gaining a reference to the source that has its lines. */
function checkQuote(statement: Statement, { citable }: CheckOptions): CheckResult {
  const code = wordingOf(statement.pieces);
  const source = [...citable.values()].find(({ excerpt }) => findQuote(code, excerpt));
  if (!source) return { statement, problem: "quoted code that is not in the sources" };
  const pieces: Piece[] = [
    { type: "code", text: code },
    { type: "reference", number: source.number },
  ];
  return { statement: { ...statement, pieces } };
}

async function problemOf(statement: Statement, options: CheckOptions): Promise<string | undefined> {
  const { facts, citable, question } = options;
  const wording = wordingOf(statement.pieces);
  if (wording.length > longestStatement) return `ran to more than ${longestStatement} characters`;
  if (referencesOf(statement).some((number) => !citable.has(number)))
    return "cited a source that the model was not shown";
  if (statement.pieces.some(hasStrayTick)) return "left a code span open";
  if (givesLines(wording)) return "gave line numbers of its own";
  for (const mention of statement.pieces.flatMap(mentionsIn)) {
    // To say that something was not found, one has to name it.
    if (statement.topic === "Unknowns" && question.includes(mention.text)) continue;
    const problem = await refute(mention, facts);
    if (problem) return problem;
  }
  return misplacedCitation(statement, options);
}

export async function checkStatement(statement: Statement, options: CheckOptions): Promise<CheckResult> {
  if (statement.form === "quote") return checkQuote(statement, options);
  return { statement, problem: await problemOf(statement, options) };
}
