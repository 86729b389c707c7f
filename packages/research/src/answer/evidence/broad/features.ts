// What is known of a chunk by itself, for a broad question: how it matches, how it was reached, and what kind of code
// it is. The kind matters much more than for a precise question, since many chunks match about as well.
import { posix } from "node:path";
import { memoize } from "@x/common";
import { roleOfDocument } from "@x/files/roles";
import type { StoredChunk } from "@x/search";
import { partsOf, type TextScorer } from "@x/search/internal";
import { codeLines, isImport } from "../code-lines";
import type { Match } from "../match";
import type { Candidate, PoolFile } from "../pool";
import type { Question } from "../question";

/** A file's name without its extensions. */
export const fileStem = (path: string): string => posix.basename(path).replace(/(?<=.)\..*/, "");

const branch = /\b(?:if|unless|when|case|match|switch)\b/g;
const failure = /\b(?:throw|raise|err|errors?|abort\w*|fail\w*)\b|Error|Exception/g;
const call = /\w\(/g;
const markup = /\.(?:[jt]sx|vue|svelte|erb|html?|blade\.php|twig|cshtml|razor|s?css|less)$/;
const migration = /(?:^|\/)(?:migrations?|migrate|versions|seeds?|seeders)\//i;

/** What a function does, by the first word of its name. */
const verbs = {
  acts: /^(?:add|apply|create|dispatch|do|emit|execute|handle|notify|on|perform|post|process|publish|run|save|send|start|store)$/,
  reads: /^(?:as|find|format|get|list|render|show|to)$/,
  checks: /^(?:assert|can|check|ensure|has|is|require|should|validate|verify)$/,
};

const countOf = (pattern: RegExp, text: string) => Math.log1p(text.match(pattern)?.length ?? 0);

/** What kind of code a chunk is, whatever the question. Exploration ranks the same chunks several times. */
const shapeOf = memoize((chunk: StoredChunk) => {
  const lines = codeLines(chunk);
  const code = lines.join("\n");
  const [verb = ""] = partsOf(chunk.symbol ?? "");
  const kind = {
    isFunction: Number(chunk.kind === "function" || chunk.kind === "method"),
    isType: Number(chunk.kind === "type"),
    hasSymbol: Number(chunk.symbol !== undefined),
    hasDoc: Number(chunk.doc !== undefined),
    length: Math.log1p(lines.length),
    imports: lines.filter((line) => isImport(line)).length / (lines.length || 1),
    branches: countOf(branch, code),
    calls: countOf(call, code),
    acts: Number(verbs.acts.test(verb)),
    reads: Number(verbs.reads.test(verb)),
  };
  return { kind, failures: countOf(failure, code), checks: Number(verbs.checks.test(verb)) };
}, new WeakMap());

const bestOf = (candidates: readonly Candidate[], read: (candidate: Candidate) => number | undefined) =>
  candidates.reduce((best, candidate) => Math.max(best, read(candidate) ?? 0), 0);

/** The features that all the chunks of a file share. `total` is the weight of the whole subject. */
export function fileFeatures({ path, role, users, candidates }: PoolFile, scorer: TextScorer, total: number) {
  const kind = roleOfDocument({ path });
  return {
    fileProse: bestOf(candidates, ({ routes }) => routes.prose),
    fileLabel: bestOf(candidates, ({ routes }) => routes.label),
    fileName: scorer.name(fileStem(path)) / total,
    folder: scorer.text(posix.dirname(path)).coverage / total,
    usingFile: Math.sqrt(candidates.reduce((sum, { routes }) => sum + (routes.usedBy ?? 0), 0)),
    usage: Math.log1p(users),
    fileSize: Math.log(candidates.length || 1),
    isAside: Number(role !== "source" || migration.test(path)),
    isData: Number(kind === "data"),
    isMarkup: Number(markup.test(path)),
  };
}

export function chunkFeatures({ chunk, match, routes, isInlineTest }: Candidate, maxima: Match, { intent }: Question) {
  const { kind, failures, checks } = shapeOf(chunk);
  const features = {
    isInlineTest: Number(isInlineTest),
    causeBranches: intent === "cause" ? kind.branches : 0,
    flowCalls: intent === "flow" ? kind.calls : 0,
    flowActs: intent === "flow" ? kind.acts : 0,
    causeFailures: intent === "cause" ? failures : 0,
    causeChecks: intent === "cause" ? checks : 0,
    additionDeclares: intent === "addition" ? 1 - kind.isFunction : 0,
    bm25: match.bm25 / maxima.bm25,
    coverage: match.coverage / maxima.coverage,
    matches: Number(match.coverage > 0),
    scope: match.scope / maxima.scope,
    doc: match.doc / maxima.doc,
    logic: match.logic / maxima.logic,
    followUp: routes.followUp ?? 0,
    label: routes.label ?? 0,
    prose: routes.prose ?? 0,
    tested: routes.tested ?? 0,
    entry: routes.entry ?? 0,
    reference: Math.sqrt(routes.reference ?? 0),
    uses: Math.sqrt(routes.uses ?? 0),
    usedBy: Math.sqrt(routes.usedBy ?? 0),
  };
  return Object.assign(features, kind);
}

export type OwnFeatures = ReturnType<typeof chunkFeatures> & ReturnType<typeof fileFeatures>;
