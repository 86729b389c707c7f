// What is known of a chunk by itself, for a broad question: how it matches, how it was reached, and what kind of code
// it is. The kind matters much more than for a precise question, since many chunks match about as well.
import { posix } from "node:path";
import { memoize } from "@x/common";
import { roleOfDocument } from "@x/files/roles";
import type { StoredChunk } from "@x/search";
import { partsOf, wordsOf } from "@x/search/internal";
import { codeLines, isImport } from "../code-lines";
import type { Candidate, PoolFile, Route } from "../pool";
import type { Intent } from "../question";
import type { Matcher } from "./matcher";
import { verbs } from "./vocabulary";

/** A file's name without its extensions. */
export const fileStem = (path: string): string => posix.basename(path).replace(/(?<=.)\..*/, "");

/** All that says in a few words what a chunk is for. */
export function titleOf({
  path,
  scope,
  symbol,
  definitions = [],
  doc,
}: Partial<StoredChunk> & { path: string }): string {
  return [fileStem(path), scope, symbol, ...definitions, doc].join(" ");
}

export const wordsIn = memoize(({ text }: StoredChunk) => wordsOf(text), new WeakMap());

const branch = /\b(?:if|unless|when|case|match|switch)\b/g;
const call = /\w\(/g;
const markup = /\.(?:[jt]sx|vue|svelte|erb|html?|blade\.php|twig|cshtml|razor)$/;
const style = /\.(?:s?css|less|sass|svg|json|sql)$/;
const migration = /(?:^|\/)(?:migrations?|migrate|versions|seeds?|seeders)\//i;
const logic = /service|manager|lifecycle|handler|processor|job|task|worker|command|listener/i;
const storage = /repo|dao\b/i;

export const isMigration = (path: string): boolean => migration.test(path);

/** The length in words of a usual chunk. */
export const usualWords = 120;

const capped = (sum = 0) => Math.min(1, Math.sqrt(sum));
const countOf = (pattern: RegExp, text: string) => Math.log1p(text.match(pattern)?.length ?? 0);

/** What a chunk's text says, which does not change as exploration goes on. `start` matches a flow's first event. */
export function textFeatures({ chunk, isInlineTest }: Candidate, matcher: Matcher, intent: Intent, start?: Matcher) {
  const counts = matcher.count(wordsIn(chunk), true);
  const lines = codeLines(chunk);
  const code = lines.join("\n");
  const [verb = ""] = partsOf(chunk.symbol ?? "");
  const isFunction = chunk.kind === "function" || chunk.kind === "method";
  const name = matcher.name(chunk.symbol ?? "");
  const coverage = matcher.coverage(counts);
  const [branches, calls, acts] = [countOf(branch, code), countOf(call, code), Number(verbs.acts.test(verb))];
  const [isFlow, isCause, isAddition] = [intent === "flow", intent === "cause", intent === "addition"];
  return {
    coverage,
    density: matcher.density(counts, usualWords),
    pairs: Math.sqrt(counts.pairs),
    matches: Number(coverage > 0),
    name: Math.sqrt(name.coverage),
    namePrecision: name.precision,
    doc: chunk.doc ? matcher.name(chunk.doc).coverage : 0,
    start: (start?.name(titleOf(chunk)).coverage ?? 0) ** 2,
    isFunction: Number(isFunction),
    isType: Number(chunk.kind === "type"),
    hasSymbol: Number(chunk.symbol !== undefined),
    isInlineTest: Number(isInlineTest),
    length: Math.log1p(lines.length),
    comments: Math.log1p(chunk.endLine - chunk.startLine + 1 - lines.length),
    imports: lines.filter((line) => isImport(line)).length / (lines.length || 1),
    branches,
    calls,
    acts,
    reads: Number(verbs.reads.test(verb)),
    undoes: Number(verbs.undoes.test(verb) && matcher.name(verb).coverage === 0),
    flowCalls: isFlow ? calls : 0,
    flowActs: isFlow ? acts : 0,
    causeBranches: isCause ? branches : 0,
    causeChecks: Number(isCause && verbs.checks.test(verb)),
    additionDeclares: Number(isAddition && !isFunction),
    additionBranches: isAddition ? branches : 0,
  };
}

/** What a file's path and size say of all its chunks. */
export function fileFeatures({ path, role, candidates }: PoolFile, matcher: Matcher) {
  const base = posix.basename(path);
  const name = matcher.name(base.replace(/\.\w+$/, ""));
  const near = path.split("/").slice(-2).join("/");
  return {
    folder: Math.sqrt(matcher.name(posix.dirname(path)).coverage),
    fileSize: Math.log(candidates.length || 1),
    // A file that is named for more than the subject is about something narrower.
    nameLength: Math.log1p(wordsOf(fileStem(path)).flatMap(partsOf).length * (1 - name.precision)),
    isAside: Number(role !== "source" || migration.test(path)),
    isData: Number(roleOfDocument({ path }) === "data"),
    isStyle: Number(style.test(path)),
    isMarkup: Number(markup.test(path)),
    isLogic: Number(logic.test(near)),
    isStorage: Number(storage.test(base)),
  };
}

/** How exploration came to a chunk. Sums are capped, or code that calls itself in circles would lift itself up. */
export const routeFeatures = ({ routes }: Candidate) => ({
  search: routes.search ?? 0,
  subject: routes.subject ?? 0,
  followUp: routes.followUp ?? 0,
  feedback: routes.feedback ?? 0,
  label: routes.label ?? 0,
  tested: routes.tested ?? 0,
  commit: capped(routes.commit),
  setting: routes.setting ?? 0,
  sibling: routes.sibling ?? 0,
  wired: capped(routes.wired),
  uses: capped(routes.uses),
  usedBy: capped(routes.usedBy),
});

/** How exploration came to any chunk of a file. */
export function fileRouteFeatures({ candidates }: PoolFile) {
  const best = (route: Route) => candidates.reduce((most, { routes }) => Math.max(most, routes[route] ?? 0), 0);
  const sum = (route: Route) =>
    capped(candidates.reduce((all, { routes }) => all + (routes[route] ?? 0), 0) / Math.sqrt(candidates.length || 1));
  return {
    fileSubject: best("subject"),
    fileProse: best("prose"),
    fileEntry: best("entry"),
    fileSibling: best("sibling"),
    usingFile: sum("usedBy"),
    usedFile: sum("uses"),
  };
}

export type OwnFeatures = ReturnType<typeof textFeatures> &
  ReturnType<typeof fileFeatures> &
  ReturnType<typeof routeFeatures> &
  ReturnType<typeof fileRouteFeatures>;
