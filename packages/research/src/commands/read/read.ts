// Reading for an agent or a person. This sorts the input into requests and a question, and puts the answer into text.
import { basename } from "node:path";
import { CairnError, estimateTokens, groupBy, parsePlace, plural, type SourceRange, withAdvice } from "@x/common";
import type { Snapshot } from "@x/indexer";
import type * as z from "zod";
import type { Excerpt } from "../../answer/evidence/types";
import { formatRequest } from "../../answer/reading/kinds";
import { lengthOf } from "../../answer/reading/ranges";
import { renderListing } from "../../answer/reading/render";
import { isRoute } from "../../answer/reading/route-requests";
import { openScope, type Scope } from "../../answer/reading/scope";
import { type Candidate, readWithSurroundings } from "../../answer/reading/surroundings";
import type { ReadRequest } from "../../answer/reading/types";
import type { OperationContext } from "../context";
import type { Implementation } from "../operation";
import { openReadings } from "./have";
import type { readInput } from "./operations";
import { fromRoot, requestsOf } from "./targets";

type ReadInput = z.output<typeof readInput>;

export interface Read {
  /** The flow, the code with its line numbers, the listings, and what is worth asking for next. */
  text: string;
  /** The code that `text` shows. */
  ranges: SourceRange[];
  /** The targets that name nothing in the repository. The text gives the nearest names. */
  missed: string[];
  /** The targets that the budget cut short. The text says which lines. */
  leftOut: string[];
  /** Pass it in `have` to leave out this code, and all that was left out of it. */
  id?: string;
}

/** Kept back from the budget for the headings and the closing lines. */
const frameTokens = 120;
const mapShare = 0.05;
const mostMapTokens = 700;
/** Each question is a search of its own. Any beyond this many are joined to the last. */
const mostQuestions = 6;
/** A language's best matches move up to the first of these ranks, from as far down as the second. */
const leaderRank = 10;
const leaderDepth = 50;
/** This many matches in the folders that were named go before those of the whole repository. */
const mostInFolders = 12;

/** The best two matches in each language. Without them, a server's many matches crowd out its client's few. */
function languageLeaders(excerpts: readonly Excerpt[], scope: Scope): Excerpt[] {
  const named = excerpts.slice(0, leaderDepth).filter(({ path, symbol }) => symbol && !scope.asideAs(path));
  return [...groupBy(named, ({ language }) => language).values()].flatMap((same) => same.slice(0, 2));
}

/** The likeliest code, and for a reader who has nothing yet a map, since the code may not use the question's words. */
async function lookInto(
  { root, signal, onEvent }: OperationContext,
  questions: readonly string[],
  { snapshot, scope, folders, mapTokens }: { snapshot: Snapshot; scope: Scope; folders: string[]; mapTokens: number },
): Promise<{ candidates: Candidate[]; map: string; unknowns: string[] }> {
  const { gatherEvidence } = await import("../../answer/evidence/gather");
  const { qualifiedName } = await import("../../answer/evidence/excerpt");
  const { drawTree } = await import("../../answer/investigation/tree");
  const options = { snapshot, root, paths: scope.paths, project: basename(root), signal, onEvent };
  const found: (Candidate & { rank: number })[] = [];
  const unknowns: string[] = [];
  for (const question of questions) {
    const { evidence } = await gatherEvidence({ ...options, question });
    // A folder beside a question says where the reader expects the answer, so the matches there come first.
    const inFolders = folders.length > 0 ? await gatherEvidence({ ...options, question, paths: folders }) : undefined;
    const leading = inFolders?.evidence.excerpts.filter(({ path }) => scope.files.has(path)) ?? [];
    const excerpts = [...leading.slice(0, mostInFolders), ...evidence.excerpts];
    const code = excerpts.filter(({ path }) => scope.asideAs(path) !== "test");
    const wanted = /\b(test|spec)s?\b/i.test(question) || code.length === 0 ? excerpts : code;
    const leaders = languageLeaders(wanted, scope);
    for (const [at, excerpt] of wanted.entries()) {
      const rank = leaders.includes(excerpt) ? Math.min(at, leaderRank) : at;
      found.push({ ...excerpt, qualifiedName: qualifiedName(excerpt), rank });
    }
    if (wanted.length === 0)
      unknowns.push(`Nothing matches the question ${JSON.stringify(question)}.`, ...evidence.unknowns);
  }
  // The questions take turns, so that each has its best matches shown.
  const candidates = found.sort((a, b) => a.rank - b.rank);
  const question = questions.join(" ");
  const ranked = [...new Set(candidates.map(({ path }) => path))];
  const usage = await snapshot.graph.fileUsage();
  const tree =
    mapTokens > 0 ? drawTree(scope, { question, ranked, usage, budget: mapTokens, countTokens: estimateTokens }) : [];
  return { candidates, map: renderListing(tree), unknowns };
}

const headed = (heading: string, text: string) => text && `${heading}\n${text}`;

async function readFrom(context: OperationContext, snapshot: Snapshot, input: ReadInput): Promise<Read> {
  const { root, signal } = context;
  const within = (input.paths ?? []).map((path) => context.path(parsePlace(path).path));
  const paths = within.length > 0 && !within.includes("") ? within : undefined;
  const scope = await openScope(snapshot, paths);
  if (paths && scope.files.size === 0)
    throw new CairnError("not_found", `No indexed file is in ${paths.join(" or ")}.`, { value: paths[0] });
  const targets = input.targets.map((target) => fromRoot(target, root));
  const requests = targets.flatMap((target) => requestsOf(target, scope));
  const asked = [input.question ?? [], targets.filter((target) => requestsOf(target, scope).length === 0)].flat();
  const questions = [...asked.slice(0, mostQuestions - 1), asked.slice(mostQuestions - 1).join(" ")].filter(Boolean);

  const readings = await openReadings(context, snapshot, scope);
  const shown = await readings.linesOf((input.have ?? []).map((item) => fromRoot(item, root)));
  const folders = targets
    .map((target) => target.replace(/^\.\/|\/$/g, ""))
    .filter((target) => scope.filesUnder(target).some((path) => path.startsWith(`${target}/`)));
  const mapTokens = shown.length + folders.length > 0 ? 0 : Math.min(mostMapTokens, mapShare * input.tokens);
  const {
    candidates = [],
    map = "",
    unknowns = [],
  } = questions.length > 0 ? await lookInto(context, questions, { snapshot, scope, folders, mapTokens }) : {};
  const budget = Math.max(1, input.tokens - frameTokens - estimateTokens(map));
  const reading = await readWithSurroundings(snapshot, requests, { budget, shown, candidates, paths, root, signal });

  const { ranges, missed, leftOut } = reading;
  if (
    questions.length === 0 &&
    requests.every((request) => missed.some((miss) => formatRequest(miss.request) === formatRequest(request)))
  ) {
    throw new CairnError("not_found", missed.flatMap(({ listing }) => listing).join("\n"), { value: targets });
  }
  const hasOnlyOldCode = ranges.length === 0 && shown.length > 0 && !reading.listing;
  const parts = [
    unknowns.join(" "),
    hasOnlyOldCode && "You have all of that code already.",
    headed("Flow (:N is the line of the call):", reading.flow),
    headed(
      `Code (${plural(
        ranges.reduce((sum, range) => sum + lengthOf(range), 0),
        "line",
      )}; indentation is shortened, and … marks lines not shown${shown.length > 0 ? " or that you have" : ""}):`,
      reading.code,
    ),
    reading.listing,
    headed("Not shown. Ask for any of these next, by name or as file:lines:", reading.leads),
    headed("Files, chosen for the question (+N: not named):", map),
  ];
  const spell = (request: ReadRequest) => formatRequest(request).replace(/^read /, "");
  return {
    text: parts.filter(Boolean).join("\n\n"),
    ranges,
    missed: missed.map(({ request }) => spell(request)),
    leftOut: leftOut.map(spell),
    id: ranges.length + shown.length > 0 ? await readings.save([...shown, ...ranges]) : undefined,
  };
}

export const read: Implementation<ReadInput, Read> = {
  run(context, input) {
    const mayAsk =
      input.question !== undefined || input.targets.some((target) => /\s/.test(target) && !isRoute(target));
    return context.read((snapshot) => readFrom(context, snapshot, input), { vectors: mayAsk });
  },
  render({ text, id, leftOut }, _input, wording) {
    const closing = [
      leftOut.length > 0 && `${plural(leftOut.length, "target")} did not fit whole. Ask again for the lines left out.`,
      id &&
        withAdvice(
          { message: "", advice: { purpose: "leave out all code shown so far", option: "have", value: id } },
          wording,
        ),
    ];
    return [text, closing.filter(Boolean).join("\n")].filter(Boolean).join("\n\n");
  },
};
