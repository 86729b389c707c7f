import { mentionsIn } from "../../citations/mentions";
import { type CheckOptions, type CheckResult, checkStatement, holds } from "./check";
import { citeDefinitions } from "./cite-definitions";
import { pack } from "./clusters";
import { causeOf } from "./draft";
import type { Job } from "./job";
import { parseInline } from "./parse-inline";
import { numberedLines } from "./parse-reply";
import { failureAsSent, repairRequest } from "./prompts";
import type { Source } from "./sources";
import { notationOf, referencesOf, type Statement, wordingOf } from "./statement";

/** Statements, with the sources that they may cite. */
interface Written {
  sources: readonly Source[];
  statements: readonly Statement[];
}

type Checked = CheckResult & Written;

const mostRepairs = 20;

const checksFor = ({ facts, question }: Job, sources: readonly Source[]): CheckOptions => ({
  facts,
  question,
  citable: new Map(sources.map((source) => [source.number, source])),
});

/** The citations that code adds hold by construction. */
async function check(statement: Statement, options: CheckOptions): Promise<CheckResult> {
  const result = await checkStatement(statement, options);
  return result.problem ? result : { statement: citeDefinitions(result.statement, options) };
}

/** What a failed statement cites, and where its names really are. */
function sourcesToMend({ statement, sources }: Checked, { facts }: Job): Source[] {
  const cited = sources.filter(({ number }) => referencesOf(statement).includes(number));
  const holding = statement.pieces
    .flatMap(mentionsIn)
    .flatMap((mention) => sources.filter(({ excerpt }) => holds(excerpt, mention, facts)).slice(0, 2));
  return [...new Set([...cited, ...holding, ...sources.slice(0, 1)])];
}

/** One call for all the failures that fit in it. Gives the corrections that pass the same checks. */
async function repair(job: Job, failures: readonly Checked[]): Promise<Map<Checked, Statement>> {
  const asked: Checked[] = [];
  let room = job.capacity;
  for (const failure of failures.slice(0, mostRepairs)) {
    const cost = job.countTokens(failureAsSent(failure, asked.length));
    if (room - cost < job.capacity / 2) break;
    room -= cost;
    asked.push(failure);
  }
  const wanted = [...new Set(asked.flatMap((failure) => sourcesToMend(failure, job)))];
  const [shown] = pack(
    wanted.filter(({ tokens }) => tokens <= room),
    room,
  );
  const mended = new Map<Checked, Statement>();
  if (!shown) return mended;
  job.onEvent?.({ type: "progress", step: "Repairing what failed the checks" });
  const lines = numberedLines(await job.writer.ask(repairRequest(asked, shown)));
  for (const [at, failure] of asked.entries()) {
    const line = lines.get(at + 1);
    if (!line || /^\W*DROP\b|\bFault:/.test(line)) continue;
    const corrected = { ...failure.statement, pieces: parseInline(line, job.isIndexed) };
    const { statement, problem } = await check(corrected, checksFor(job, failure.sources));
    // Taking the citation off a claim does not mend it.
    if (!problem && referencesOf(statement).length > 0) mended.set(failure, statement);
  }
  return mended;
}

/** Checks every statement, has the failures repaired once, and removes and lists those that still fail. */
export async function review(job: Job, drafts: readonly Written[]): Promise<Statement[][]> {
  const checked: Checked[][] = [];
  for (const draft of drafts) {
    const options = checksFor(job, draft.sources);
    // Small models loop.
    const distinct = new Map(
      draft.statements.map((statement) => [`${statement.topic} ${notationOf(statement)}`, statement]),
    );
    const results: Checked[] = [];
    for (const statement of distinct.values()) results.push({ ...draft, ...(await check(statement, options)) });
    checked.push(results);
  }
  const failures = checked.flat().filter(({ problem, statement }) => problem && statement.form !== "quote");
  const mended = await repair(job, failures).catch((error: unknown) => {
    job.signal?.throwIfAborted();
    job.gaps.push(`Statements that failed the checks could not be repaired: ${causeOf(error)}`);
    return new Map<Checked, Statement>();
  });
  return checked.map((results) => keepSound(job, results, mended));
}

/** "This class…" after a removed sentence would seem to be about whatever came before that. */
const leansBack = ({ form, pieces }: Statement) =>
  form === "continues" && /^\s*(This|These|It|Its|They|That)\b/.test(wordingOf(pieces));

function keepSound(job: Job, results: readonly Checked[], mended: ReadonlyMap<Checked, Statement>): Statement[] {
  const kept: Statement[] = [];
  let [lastLost, openingLost] = [false, false];
  for (const result of results) {
    const { statement, problem } = result;
    const dangles: boolean = lastLost && leansBack(statement) && referencesOf(statement).length === 0;
    const sound = problem ? mended.get(result) : dangles ? undefined : statement;
    if (sound) kept.push(openingLost && sound.form === "continues" ? { ...sound, form: "opens" } : sound);
    else job.removed.push({ text: notationOf(statement), reason: problem ?? "went on about a removed statement" });
    lastLost = !sound;
    openingLost = lastLost && (openingLost || statement.form === "opens");
  }
  return kept;
}
