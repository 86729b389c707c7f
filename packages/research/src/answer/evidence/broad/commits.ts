// Commit subjects are written in the product's words, so the files that a matching commit changed are leads. No text
// of a commit leaves this file.
import type { TaskOptions } from "@x/common";
import { wordsOf } from "@x/search/internal";
import { HistoryUnavailable, openCheckout } from "../../../navigation/history/repository";
import type { Lead } from "../pool";
import type { Matcher } from "./matcher";

const most = { readCommits: 4000, matchingCommits: 16, filesPerCommit: 25 };
/** A commit counts if its subject matches at least this well, beside the best one. */
const leastStrength = 0.5;
const usualWords = 8;

interface CommitOptions extends TaskOptions {
  root: string;
  matcher: Matcher;
}

async function readLeads({ root, matcher, signal }: CommitOptions): Promise<Lead[]> {
  const checkout = await openCheckout(root, "", signal);
  const log = await checkout.git(["log", "--no-merges", `--max-count=${most.readCommits}`, "--format=%H%x20%s"]);
  const scored = [...log.matchAll(/^([\da-f]{40,64}) (.*)$/gm)]
    .map(([, id = "", subject = ""]) => ({ id, score: matcher.density(matcher.count(wordsOf(subject)), usualWords) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, most.matchingCommits);
  const strengths = new Map(scored.map(({ id, score }) => [id, score / (scored[0]?.score ?? 1)]));
  const ids = [...strengths].filter(([, strength]) => strength >= leastStrength).map(([id]) => id);
  if (ids.length === 0) return [];
  const changes = await checkout.log(["--no-walk", "--name-only", "--no-renames", ...ids, "--"]);
  return changes.flatMap(({ commit, output }) => {
    const paths = output.split("\n").filter(Boolean).map(checkout.fromRoot);
    const strength = (strengths.get(commit.id) ?? 0) ** 2 / Math.sqrt(paths.length);
    return paths.length <= most.filesPerCommit ? paths.map((path): Lead => ({ path, route: "commit", strength })) : [];
  });
}

/** The files that were changed by the commits which best match a subject. With no history there are none. */
export const commitLeads = (options: CommitOptions): Promise<Lead[]> =>
  readLeads(options).catch((error: unknown) => {
    if (error instanceof HistoryUnavailable) return [];
    throw error;
  });
